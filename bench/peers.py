"""Inside the testbed: pcmtop beside pcm, perf stat, a bare read loop, top and htop. Arguments choose sections."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence

from measure import FLOOR, PCMTOP, ROUNDS, per_sample, ratios, refresh, report, run
from tasks import context_switch

DELAY = "0.05"
SAMPLES = 60
HEADLINE = "-show=ipc,l2_loss,l3_loss,read_bytes_per_s,write_bytes_per_s"
# pcm's sleep states, energy and locality come from registers that the model lacks, so there it does not pay for them.
AS_PCM = (
    "-show=ipc,exec,freq,active_ghz,util,instructions_per_s,cycles_per_s,l2_hit,l3_hit,l2_misses_per_s,l3_misses_per_s,"
    "l2_mpi,l3_mpi,read_bytes_per_s,write_bytes_per_s,link_in_bytes_per_s,link_traffic_bytes_per_s"
)
PCM = {
    "PCM_NO_MSR": "1",
    "PCM_USE_UNCORE_PERF": "1",
    "PCM_KEEP_NMI_WATCHDOG": "1",
    "LD_PRELOAD": "/run/bin/perfmon_leaf.so",
}
VIEWS = {"Cores": "1", "Memory": "2", "Map": "3", "Tasks": "4", "Power": "5"}
Command = Callable[[int], Sequence[str]]


def ours(program: str, *words: str, delay: str = DELAY) -> Command:
    return lambda samples: [program, delay, f"-i={samples}", *words]


def describe(*words: str) -> tuple[int, list[str]]:
    """The groups that pcmtop reads, and perf's options for them."""
    count, *events = subprocess.check_output(
        [FLOOR, *words], env=os.environ | {"FLOOR_DESCRIBE": "1"}, text=True
    ).split()
    return int(count), events


def perf(*words: str, delay: str = DELAY) -> Command:
    events = describe(*words)[1]
    return lambda samples: [
        "perf",
        "stat",
        "-a",
        "-A",
        "-x,",
        "-I",
        f"{float(delay) * 1000:.0f}",
        "--interval-count",
        str(samples),
        *events,
    ]


def system_calls(command: Command) -> list[int]:
    """From each row's write to the next. Sensors are the only preads."""
    with tempfile.NamedTemporaryFile("r") as trace:
        subprocess.run(["strace", "-o", trace.name, *command(12)], stdout=subprocess.DEVNULL, check=True)
        samples = re.split(r"^write\(1,", trace.read(), flags=re.M)[2:-1]
    return [1 + len(re.findall(r"^(?!pread64)\w+\(", sample, re.M)) for sample in samples]


def logging() -> None:
    commands = {
        "pcmtop -csv": ours(PCMTOP, "-csv"),
        "pcm -csv": ours("pcm", "-csv"),
        "perf stat": perf("-csv"),
        "its floor": ours(FLOOR, "-csv"),
        "what pcm counts here": ours(PCMTOP, AS_PCM, "-csv"),
    }
    rounds = [
        {name: per_sample(command, SAMPLES, PCM if name == "pcm -csv" else None) for name, command in commands.items()}
        for _ in range(ROUNDS)
    ]
    for name in commands:
        report(f"{name}: ms of CPU a sample", [costs[name].cpu_s * 1e3 for costs in rounds])
    for peer, goal in ("pcm -csv", 0.1), ("perf stat", 0.1), ("its floor", None):
        report(f"CPU time, -csv / {peer}", ratios(rounds, "pcmtop -csv", peer, "cpu_s"), goal)
    for name in "its floor", "what pcm counts here":
        report(f"CPU time, {name} / pcm -csv", ratios(rounds, name, "pcm -csv", "cpu_s"))
    for peer, goal in ("pcm -csv", 1 / 20), ("perf stat", 1 / 3):
        report(f"Peak memory, -csv / {peer}", ratios(rounds, "pcmtop -csv", peer, "peak_kb"), goal)
    for name in commands:
        report(f"{name}: interrupts a second", [costs[name].interrupts_per_s for costs in rounds])
    groups = describe("-csv")[0]
    calls = system_calls(ours(PCMTOP, "-csv", delay="0.2"))
    report(f"System calls a sample beyond its {groups} groups, -csv", [count - groups for count in calls], 4)


def headline() -> None:
    commands = {
        "floor": ours(FLOOR, HEADLINE),
        "-csv": ours(PCMTOP, HEADLINE, "-csv"),
        "-json": ours(PCMTOP, HEADLINE, "-json"),
        "-b": ours(PCMTOP, HEADLINE, "-b"),
    }
    rounds = [{name: per_sample(command, 2 * SAMPLES) for name, command in commands.items()} for _ in range(ROUNDS)]
    report("Floor: ms of CPU a sample", [costs["floor"].cpu_s * 1e3 for costs in rounds])
    for name in "-csv", "-json", "-b":
        report(f"CPU time, headline {name} / floor", ratios(rounds, name, "floor", "cpu_s"), 1.25)


def start() -> None:
    commands = {
        "pcmtop": ours(PCMTOP, "-csv", delay="0.01")(1),
        "pcm": ours("pcm", "-csv", delay="0.01")(1),
        "perf stat": perf("-csv", delay="0.01")(1),
    }
    rounds = [
        {name: run(command, PCM if name == "pcm" else None) for name, command in commands.items()}
        for _ in range(ROUNDS + 1)
    ]
    del rounds[0]  # it fills the page cache
    report("pcmtop: seconds to start, take a sample and exit", [costs["pcmtop"].elapsed_s for costs in rounds])
    for peer in "pcm", "perf stat":
        report(f"Start, one sample, exit / {peer}", ratios(rounds, "pcmtop", peer, "elapsed_s"), 1 / 3)


def screen() -> None:
    rounds = [
        {
            "top": refresh(["top", "-1", "-d", "0.5"], 0.5, 12),
            "htop": refresh(["htop", "-d", "5"], 0.5, 12),
            "perf stat": per_sample(perf(delay="0.5"), 12),
        }
        | {view: refresh([PCMTOP, "0.5"], 0.5, 12, key) for view, key in VIEWS.items()}
        for _ in range(min(ROUNDS, 3))
    ]
    for peer in "top", "htop":
        report(f"CPU time a refresh, Cores / {peer}", ratios(rounds, "Cores", peer, "cpu_s"), 0.5)
    report("Interrupts a second, Cores / perf stat", ratios(rounds, "Cores", "perf stat", "interrupts_per_s"), 1)
    for name in rounds[0]:
        report(f"{name}: ms of CPU a refresh", [costs[name].cpu_s * 1e3 for costs in rounds])
        report(f"{name}: interrupts a second", [costs[name].interrupts_per_s for costs in rounds])


if __name__ == "__main__":
    sections = {section.__name__: section for section in (logging, headline, start, screen, context_switch)}
    for wanted in sys.argv[1:]:
        print(f"{wanted}, {os.cpu_count()} emulated CPUs", flush=True)
        sections[wanted]()
