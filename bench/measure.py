"""Running a program for its cost, and reporting ratios."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
PCMTOP = str(BUILD / "pcmtop")
SCRIPTED = str(BUILD / "tests/pcmtop-scripted")
FLOOR = str(BUILD / "bench/floor")
ROUNDS = int(os.environ.get("ROUNDS", "5"))


@dataclass
class Cost:
    cpu_s: float
    elapsed_s: float
    peak_kb: float
    interrupts: float

    def beyond(self, shorter: "Cost", samples: float) -> "Cost":
        """For each further sample of a longer run, so that start-up cancels out."""
        return Cost(
            (self.cpu_s - shorter.cpu_s) / samples,
            (self.elapsed_s - shorter.elapsed_s) / samples,
            self.peak_kb,
            (self.interrupts - shorter.interrupts) / samples,
        )

    @property
    def interrupts_per_s(self) -> float:
        return self.interrupts / self.elapsed_s


def run(command: Sequence[str], env: dict[str, str] | None = None) -> Cost:
    with tempfile.NamedTemporaryFile("r") as result:
        subprocess.run(
            [BUILD / "bench/cost", result.name, *command],
            env=os.environ | (env or {}),
            check=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return Cost(*map(float, result.read().split()))


def per_sample(command: Callable[[int], Sequence[str]], samples: int, env: dict[str, str] | None = None) -> Cost:
    """`command` takes the number of samples."""
    short = max(2, samples // 8)
    return run(command(short + samples), env).beyond(run(command(short), env), samples)


class Terminal:
    """A program on a terminal of its own, whose output is read and counted."""

    def __init__(self, command: Sequence[str], env: dict[str, str] | None = None, size: tuple[int, int] = (24, 80)):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
        self.home = tempfile.TemporaryDirectory()
        settings = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "HOME": self.home.name}
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            env=os.environ | settings | (env or {}),
            stdin=slave,
            stdout=slave,
            stderr=slave,
        )
        os.close(slave)

    def watch(self, seconds: float) -> bytes:
        output, end = b"", time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.2))
            while select.select([self.master], [], [], 0)[0]:
                output += os.read(self.master, 1 << 16)
        return output

    def press(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def cost(self) -> Cost:
        """So far. The scheduler's own account has nanoseconds."""
        lines = Path("/proc/interrupts").read_text().splitlines()
        interrupts = sum(
            int(word)
            for line in lines
            if line.split()[0] in ("LOC:", "CAL:", "RES:")
            for word in line.split()
            if word.isdigit()
        )
        cpu_ns = int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0])
        return Cost(cpu_ns / 1e9, time.monotonic(), 0, interrupts)

    def per_refresh(self, delay_s: float, refreshes: int) -> Cost:
        before = self.cost()
        self.watch(delay_s * refreshes)
        after = self.cost()
        return after.beyond(before, (after.elapsed_s - before.elapsed_s) / delay_s)

    def settle(self) -> "Terminal":
        while not self.watch(0.5):
            pass
        self.watch(1.5)
        return self

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.master)
        self.home.cleanup()


def refresh(command: Sequence[str], delay_s: float, refreshes: int, keys: str = "") -> Cost:
    terminal = Terminal(command).settle()
    terminal.press(keys)
    terminal.watch(1 if keys else 0)
    cost = terminal.per_refresh(delay_s, refreshes)
    terminal.close()
    return cost


def spread(values: Sequence[float], digits: int = 3) -> str:
    """The median, with the lowest and the highest."""

    def text(value: float) -> str:
        return f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"

    return f"{text(statistics.median(values))} ({text(min(values))} to {text(max(values))})"


def report(title: str, values: Sequence[float], at_most: float | None = None) -> None:
    verdict = (
        "" if at_most is None else f"goal {at_most:.3g}: {'met' if statistics.median(values) <= at_most else 'MISSED'}"
    )
    print(f"  {title:58} {spread(values):28} {verdict}".rstrip(), flush=True)


def ratios(rounds: Sequence[dict[str, Cost]], ours: str, theirs: str, field: str) -> list[float]:
    """Each ratio is from one round, in which the two ran back to back."""
    return [getattr(costs[ours], field) / getattr(costs[theirs], field) for costs in rounds]
