"""pcmtop -- COMMAND"""

import json
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE_S, SMALL, command, run, wait_for

CLOCK = "software/config=0/"
STATE = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ulimit -n; ls /proc/self/fd"


def constrain():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2, signal.SIGCHLD])
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


class Command(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.log = self.folder / "log"

    def intervals(self):
        return [json.loads(line)["interval_s"] for line in self.log.read_text().splitlines()]

    def test_without_a_delay_the_whole_run_is_one_sample(self):
        self.assertEqual(run(f"-json={self.log}", "--", "sleep", "1.2").returncode, 0)
        (length,) = self.intervals()
        self.assertGreaterEqual(length, 1.2)

    def test_with_a_delay_the_last_partial_sample_is_kept(self):
        self.assertEqual(run("0.5", f"-json={self.log}", "--", "sh", "-c", "sleep 0.7; exit 3").returncode, 3)
        self.assertGreaterEqual(len(self.intervals()), 2)
        self.assertGreaterEqual(sum(self.intervals()), 0.7)

    def test_the_status_is_a_shells(self):
        self.assertEqual(run("-csv", "--", "sh", "-c", "kill -9 $$").returncode, 128 + 9)
        self.assertEqual(run("-csv", "--", self.folder).returncode, 126)
        result = run("-csv", "-silent", "--", "no-such-program")
        self.assertEqual((result.returncode, result.stdout), (127, ""))
        self.assertIn("no-such-program", result.stderr)

    def test_the_command_outlives_the_last_sample(self):
        self.assertEqual(run("0.01", "-i=1", f"-json={self.log}", "--", "sh", "-c", "sleep 0.3; exit 4").returncode, 4)
        self.assertEqual(len(self.intervals()), 1)

    def test_the_command_gets_the_original_signals_limits_and_descriptors(self):
        alone = subprocess.run(["bash", "-c", STATE], preexec_fn=constrain, capture_output=True, text=True)
        # Real counters where they may be had, since only those have descriptors to leak.
        real = run("1ms", "-i=1", "-e", CLOCK, machine=None).returncode == 0
        wrapped = run(
            f"-json={self.log}",
            "-e",
            CLOCK,
            "--",
            "bash",
            "-c",
            STATE,
            machine=None if real else SMALL,
            preexec_fn=constrain,
        )
        self.assertEqual((wrapped.returncode, wrapped.stdout), (0, alone.stdout))

    def test_the_command_does_not_run_if_pcmtop_cannot(self):
        witness = self.folder / "ran"
        self.assertEqual(run("-csv", "--", "touch", witness, machine="2x2x2x2,denied").returncode, 1)
        self.assertFalse(witness.exists())

    def start(self, script):
        ready = self.folder / "ready"
        words = [f"-json={self.log}", "--", "sh", "-c", f"{script}; touch {ready}; read line"]
        process = self.enterContext(subprocess.Popen(**command(words), stdin=subprocess.PIPE))
        wait_for(ready.exists)
        return process

    def test_a_signal_is_passed_on_and_the_sample_kept(self):
        process = self.start("trap 'exit 9' TERM")
        process.terminate()
        self.assertEqual(process.wait(PATIENCE_S), 9)
        self.assertEqual(len(self.intervals()), 1)

    def test_a_second_signal_stops_the_wait(self):
        process = self.start("trap '' TERM")
        wait_for(lambda: process.terminate() or process.poll() is not None)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
        self.assertEqual(len(self.intervals()), 1)


if __name__ == "__main__":
    unittest.main()
