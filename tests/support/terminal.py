"""A shell command in a terminal of its own, through a private tmux server."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable

from harness import PATIENCE_S, PCMTOP, SCRIPTED, SMALL

needs_tmux = unittest.skipUnless(shutil.which("tmux"), "tmux is not installed")
UTF8 = "LC_ALL=C.UTF-8"
ASCII = "LC_ALL=C"


def pcmtop(words: str = "", machine: str | None = SMALL, env: str = UTF8) -> str:
    """The command line for a scripted machine, or with None for this one."""
    return f"env SCRIPTED={machine or ''} {env} {shlex.quote(SCRIPTED if machine else PCMTOP)} {words}"


class Terminal:
    """When the command ends, "status N" appears."""

    def __init__(self, command: str, columns: int = 80, rows: int = 24) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.tmux("-f", "/dev/null", "start", ";", "set", "-g", "status", "off", ";",
                  "set", "-g", "default-terminal", "screen-256color", ";",
                  "new", "-d", "-x", str(columns), "-y", str(rows),
                  "sh", "-c", f"trap : INT; {command}; echo status $?; exec cat")
        self.group = int(self.tmux("display", "-p", "#{pane_pid}"))

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.tmux("kill-server")
        # The hang-up's SIGCONT can cancel the stop that LeakSanitizer needs at exit, and it then spins for ever.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.group, signal.SIGKILL)
        self.folder.cleanup()

    def tmux(self, *words: str) -> str:
        env = {name: value for name, value in os.environ.items() if name not in ("TMUX", "NO_COLOR")}
        return subprocess.run(["tmux", "-u", "-S", f"{self.folder.name}/socket", *words], check=True, env=env,
                              stdout=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE_S).stdout

    def text(self, styled: bool = False) -> str:
        return self.tmux("capture-pane", "-peN" if styled else "-p")

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", "--", *keys)

    def resize(self, columns: int, rows: int) -> None:
        self.tmux("resize-window", "-x", str(columns), "-y", str(rows))

    def until(self, holds: Callable[[str], object], what: str = "the condition") -> str:
        """Returns the first screen of which it holds."""
        deadline = time.monotonic() + PATIENCE_S
        while not holds(text := self.text()):
            assert time.monotonic() < deadline, f"gave up waiting for {what} in:\n{text}"
            time.sleep(0.02)
        return text

    def shows(self, *patterns: str, without: str = "(?!)") -> str:
        """Waits for all of these regular expressions at once; ^ and $ match at each line."""
        return self.until(lambda text: all(re.search(pattern, text, re.M) for pattern in patterns)
                          and not re.search(without, text, re.M), f"{patterns} without {without}")
