"""The Tasks view beside top among many sleeping processes, and what sampling adds to a context switch."""

import os
import signal
import subprocess

from measure import BUILD, PCMTOP, ROUNDS, Terminal, ratios, refresh, report

SLEEPERS = 2000
SWITCHES = 200 * 100 * 2  # in one run of switches.c


def sleeping_processes() -> None:
    script = f"for i in $(seq {SLEEPERS}); do sleep 3600 & done; echo; wait"
    with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE, start_new_session=True) as sleepers:
        assert sleepers.stdout
        sleepers.stdout.readline()
        try:
            rounds = [
                {"pcmtop": refresh([PCMTOP, "0.5", "-tasks"], 0.5, 10), "top": refresh(["top", "-d", "0.5"], 0.5, 10)}
                for _ in range(min(ROUNDS, 3))
            ]
        finally:
            os.killpg(sleepers.pid, signal.SIGKILL)
    report(f"CPU time a refresh, Tasks / top, {SLEEPERS} sleepers", ratios(rounds, "pcmtop", "top", "cpu_s"), 0.5)


def switch_ns(*words: str) -> tuple[float, float]:
    """One switch beside the screen, and the screen's own CPU time for each."""
    terminal = Terminal([PCMTOP, *words]).settle()
    before = terminal.cost()
    spent_ns = float(subprocess.check_output([BUILD / "bench/switches"]))
    own_ns = terminal.cost().beyond(before, SWITCHES).cpu_s * 1e9
    terminal.close()
    return spent_ns, own_ns


def context_switch() -> None:
    rounds = [(switch_ns(), switch_ns("-tasks")) for _ in range(min(ROUNDS, 3))]
    report("A context switch beside the Cores view, ns", [plain[0] for plain, _ in rounds])
    report("A context switch beside the Tasks view, ns", [sampled[0] for _, sampled in rounds])
    report("A context switch, Tasks / Cores", [sampled[0] / plain[0] for plain, sampled in rounds])
    report("pcmtop's own ns for each sampled switch", [sampled[1] - plain[1] for plain, sampled in rounds])
