"""A signal that ends the script that boots a guest ends its emulator too."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import BUILD, PATIENCE_S, SOURCE

# The first use of a script installs and builds.
SET_UP_S = 1200


def descendants(pid):
    """From the id of each to its name."""
    found = {}
    try:
        for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            found |= {child: Path(f"/proc/{child}/comm").read_text().strip()} | descendants(child)
    except (FileNotFoundError, ProcessLookupError):
        pass  # one has just ended, and the next look will do
    return found


def is_booting(qemu):
    """Until it has read its files, QEMU would end merely because the script had removed them."""
    user_ticks = int(Path(f"/proc/{qemu}/stat").read_text().rsplit(")", 1)[1].split()[11])
    return user_ticks > os.sysconf("SC_CLK_TCK") / 2


def take_signals():
    """A shell's background job, or nohup, would hand them down ignored."""
    for number in signal.SIGHUP, signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)


def end(handle):
    with contextlib.suppress(ProcessLookupError):
        signal.pidfd_send_signal(handle, signal.SIGKILL)
    os.close(handle)


class Signals(unittest.TestCase):
    def wait_for_qemu(self, script):
        deadline = time.monotonic() + SET_UP_S
        while True:
            family = descendants(script.pid)
            if any(name.startswith("qemu-system") and is_booting(pid) for pid, name in family.items()):
                return family
            self.assertIsNone(script.poll(), "it ended before QEMU started")
            self.assertLess(time.monotonic(), deadline, "QEMU never started")
            time.sleep(0.1)

    def assert_all_end(self, family):
        for name, handle in family:
            has_ended = select.select([handle], [], [], PATIENCE_S)[0]
            self.assertTrue(has_ended, f"{name} runs on")

    def signal_it(self, command, number):
        with tempfile.TemporaryDirectory() as folder:
            environment = os.environ | {"TMPDIR": folder, "ARM_BUILD": str(BUILD / "build-arm64")}
            script = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, preexec_fn=take_signals)
            self.addCleanup(script.wait)
            self.addCleanup(script.kill)
            family = [(name, os.pidfd_open(pid)) for pid, name in self.wait_for_qemu(script).items()]
            for _, handle in family:
                self.addCleanup(end, handle)
            script.send_signal(number)
            self.assertIn(script.wait(PATIENCE_S), (-number, 128 + number))
            self.assert_all_end(family)
            if number != signal.SIGKILL:
                self.assertEqual(os.listdir(folder), [])

    def check(self, *command):
        for number in signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGKILL:
            with self.subTest(number.name):
                self.signal_it(command, number)

    def test_the_testbed(self):
        self.check(SOURCE / "tests/testbed/run", "skylake", "--", "sleep", "250")

    def test_arm(self):
        self.check(SOURCE / "tests/arm/run", "yes >/dev/null")


if __name__ == "__main__":
    unittest.main()
