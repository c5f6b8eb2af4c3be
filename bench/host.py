"""On this machine: every interface at three sizes, the screen beside top and htop, tasks, the clock and seeking."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from pathlib import Path

from measure import BUILD, PCMTOP, ROUNDS, SCRIPTED, Cost, Terminal, per_sample, ratios, refresh, report, run, spread
from tasks import context_switch, sleeping_processes

SIZES = {4: "1x2x2x2", 64: "2x16x2x6", 1024: "8x64x2x12"}
VIEWS = {"Cores view": "1", "Memory view": "2", "Map view": "3", "Power view": "5"}
Env = dict[str, str]


def log(*words: str) -> Callable[[Env], Cost]:
    return lambda env: per_sample(lambda samples: [SCRIPTED, "5ms", f"-i={samples}", *words], 100, env)


def record(env: Env, folder: str, samples: int, *words: str) -> list[str]:
    path = Path(folder, f"{samples}.pcmtop")
    path.unlink(missing_ok=True)
    return [SCRIPTED, "5ms", f"-i={samples}", f"-record={path}", *words]


def recording(env: Env) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return per_sample(lambda samples: record(env, folder, samples, "-nc", "-ns"), 100, env)


def replay(env: Env) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        run(record(env, folder, 120, "-csv"), env)
        return per_sample(lambda samples: [PCMTOP, f"-replay={folder}/120.pcmtop", f"-i={samples}", "-csv"], 100)


def view(key: str) -> Callable[[Env], Cost]:
    def cost(env: Env) -> Cost:
        terminal = Terminal([SCRIPTED, "0.02"], env).settle()
        terminal.press(key)
        result = terminal.per_refresh(0.02, 50)
        terminal.close()
        return result

    return cost


def scrape(env: Env) -> Cost:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Terminal([SCRIPTED, "1", f"-listen={port}", "-b", "-i=100"], env)
    server.watch(1.3)
    opener, before = urllib.request.build_opener(urllib.request.ProxyHandler({})), server.cost()
    for _ in range(20):
        opener.open(f"http://127.0.0.1:{port}/metrics").read()
    result = server.cost().beyond(before, 20)
    server.close()
    return result


def library(env: Env) -> Cost:
    return per_sample(lambda samples: [str(BUILD / "bench/snapshots"), str(samples), env["SCRIPTED"]], 400)


def interfaces() -> None:
    """The scripted host's own arithmetic stands in for the kernel's reads, and is included."""
    kinds = {
        "Text": log("-b"),
        "CSV": log("-csv"),
        "JSON": log("-json"),
        "JSON, -all": log("-json", "-all"),
        "Recording": recording,
        "Replay to CSV": replay,
        "Scrape": scrape,
        "Library snapshot and one result": library,
        "Start, one sample, exit": lambda env: run([SCRIPTED, "1ms", "-i=1", "-csv"], env),
    }
    print(
        f"  {'microseconds of CPU each':32}"
        + "".join(f"{f'{cpus} CPUs':>11}" for cpus in SIZES)
        + "  1,024 / 64 (goal 16): time; memory"
    )
    for name, cost in (kinds | {name: view(key) for name, key in VIEWS.items()}).items():
        rounds = [{str(cpus): cost({"SCRIPTED": size}) for cpus, size in SIZES.items()} for _ in range(min(ROUNDS, 3))]
        medians = (sorted(costs[str(cpus)].cpu_s for costs in rounds)[len(rounds) // 2] for cpus in SIZES)
        memory = f"; {spread(ratios(rounds, '1024', '64', 'peak_kb'), 2)}" if rounds[0]["64"].peak_kb else ""
        print(
            f"  {name:32}"
            + "".join(f"{seconds * 1e6:11.0f}" for seconds in medians)
            + f"  {spread(ratios(rounds, '1024', '64', 'cpu_s'), 2)}{memory}",
            flush=True,
        )


def screen() -> None:
    rounds = [
        {
            "pcmtop": refresh([PCMTOP, "0.1"], 0.1, 40),
            "top": refresh(["top", "-1", "-d", "0.1"], 0.1, 40),
            "htop": refresh(["htop", "-d", "1"], 0.1, 40),
        }
        for _ in range(ROUNDS)
    ]
    processes = sum(name.isdigit() for name in os.listdir("/proc"))
    for peer in "top", "htop":
        report(f"CPU time a refresh / {peer}, {processes} processes", ratios(rounds, "pcmtop", peer, "cpu_s"), 0.5)


def terminal_bytes() -> None:
    """Steps through the demo, and compares what is sent with what a terminal emulator shows to have changed."""
    import pyte

    for name, key in VIEWS.items():
        shown = pyte.Screen(80, 24)
        stream = pyte.ByteStream(shown)
        terminal = Terminal([PCMTOP, "-demo"], {"TERM": "screen-256color"})
        terminal.press(key)
        stream.feed(terminal.watch(1.5))
        sent = changed = 0
        for _ in range(20):
            before, data = "".join(shown.display), terminal.watch(0.4)
            stream.feed(data)
            sent += len(data)
            changed += sum(old != new for old, new in zip(before, "".join(shown.display)))
        report(f"Bytes for each changed character, {name}", [sent / changed], 10)
        terminal.close()
    terminal = Terminal([SCRIPTED, "0.1"]).settle()
    terminal.press(" ")
    terminal.watch(0.5)
    report("Bytes a second while paused", [len(terminal.watch(3)) / 3])
    terminal.close()


def allocations() -> None:
    def count(mode: str, samples: int) -> int:
        result = subprocess.run(
            [SCRIPTED, "1ms", f"-i={samples}", mode],
            env=os.environ | {"LD_PRELOAD": "libmemusage.so"},
            capture_output=True,
            text=True,
            check=True,
        )
        return sum(map(int, re.findall(r"alloc\|(?:\x1b\[[\d;]*m)? *(\d+)", result.stderr))) or sys.exit(result.stderr)

    for mode in "-csv", "-json", "-b":
        report(f"Allocations in 1,200 further samples, {mode}", [count(mode, 1300) - count(mode, 100)], 0)


def drift() -> None:
    lateness = []
    for _ in range(min(ROUNDS, 3)):
        lines = subprocess.check_output([PCMTOP, "10ms", "-i=2000", "-json", "-silent"], text=True).splitlines()
        lateness.append((sum(json.loads(line)["interval_s"] for line in lines) - 20) * 1e3)
    report("2,000 samples at 10 ms: ms beyond 20 s", lateness, 10)


def json_library() -> None:
    times = [subprocess.check_output([BUILD / "bench/json_writers"], text=True).split() for _ in range(ROUNDS)]
    report("Writing 1,024 CPUs' JSON: json-c / ours", [float(theirs) / float(ours) for ours, theirs in times])


def seeking() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BUILD / "bench/seek", f"{folder}/day.pcmtop"], check=True)


if __name__ == "__main__":
    everything = [interfaces, screen, sleeping_processes, context_switch, terminal_bytes]
    sections = {f.__name__: f for f in (*everything, allocations, drift, json_library, seeking)}
    for wanted in sys.argv[1:] or sections:
        print(f"{wanted}, on this machine", flush=True)
        sections[wanted]()
