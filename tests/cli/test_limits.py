"""The program under the limits and signals of a real system."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import harness


def limited(kind, soft, hard=None):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (soft, hard or soft))}


class Limits(unittest.TestCase):
    def setUp(self):
        self.log = Path(self.enterContext(tempfile.TemporaryDirectory()), "log")

    def start(self, *words):
        child = self.enterContext(subprocess.Popen(**harness.command(words), stderr=subprocess.DEVNULL))
        self.addCleanup(child.kill)
        return child

    def wait_for_rows(self, count):
        harness.wait_for(lambda: self.log.exists() and self.log.read_text().count("\n") >= count, "rows")

    def test_a_write_that_fails_anywhere_leaves_whole_rows_and_an_error(self):
        for option in "-csv", "-json":
            harness.output("0.001", "-i=3", f"{option}={self.log}")
            size = self.log.stat().st_size
            for limit in *range(1, size, size // 12), size:
                with self.subTest(option=option, limit=limit):
                    result = harness.run("0.001", "-i=9", f"{option}={self.log}",
                                         **limited(resource.RLIMIT_FSIZE, limit))
                    self.assertEqual(result.returncode, 1)
                    self.assertIn(f"cannot write to {self.log}: File too large", result.stderr)
                    self.assertIn(self.log.read_text()[-1:], ["\n", ""])
                    self.assertTrue(limit < size or self.log.read_text(), "rows that fitted are lost")

    def test_the_soft_descriptor_limit_is_raised_but_not_for_a_command(self):
        script = "ulimit -Sn; grep 'open files' /proc/$PPID/limits"
        own, monitors = harness.output(f"-csv={self.log}", "--", "sh", "-c", script,
                                       **limited(resource.RLIMIT_NOFILE, 64, 512)).splitlines()
        self.assertEqual((own, monitors.split()[3]), ("64", "512"))

    def test_kill_9_leaves_whole_rows(self):
        child = self.start("0.001", f"-csv={self.log}")
        self.wait_for_rows(50)
        child.kill()
        child.wait()
        self.assertGreaterEqual(len(harness.csv_samples(self.log.read_text().rpartition("\n")[0])), 48)

    def test_a_stop_gives_one_long_sample_with_the_same_rates(self):
        child = self.start("0.02", f"-json={self.log}")
        self.wait_for_rows(2)
        child.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, child.pid, os.WSTOPPED)
        rows = self.log.read_text().count("\n")
        time.sleep(0.5)
        child.send_signal(signal.SIGCONT)
        self.wait_for_rows(rows + 4)
        samples = [json.loads(line) for line in self.log.read_text().splitlines()[:rows + 4]]
        self.assertGreater(max(sample["interval_s"] for sample in samples[rows:rows + 2]), 0.5)
        for sample in samples:
            self.assertAlmostEqual(sample["system"]["read_bytes_per_s"], 6e9, delta=6e7)

    def test_one_allowed_cpu_hides_no_others(self):
        allowed = {min(os.sched_getaffinity(0))}
        sample, = harness.json_samples("0.05", "-i=1", preexec_fn=lambda: os.sched_setaffinity(0, allowed))
        self.assertEqual([round(cpu["util"], 2) for cpu in sample["cpus"]], [0.25, 0.5, 0.75, 1] * 2)

    def test_named_metrics_that_a_virtual_machine_hides_are_an_error(self):
        result = harness.run("-i=1", "-csv", "-show=read_bytes_per_s", machine="1x2x1x0,virtual")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("hypervisor hides", result.stderr)


if __name__ == "__main__":
    unittest.main()
