"""A log that can be trusted: whole rows, signals, stalls and failures."""

import fcntl
import os
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import PATIENCE_S, command, csv_samples, json_samples, output, run, wait_for


class Logging(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.log = self.folder / "log"

    def start(self, *words, machine="2x2x2x2", **more):
        process = self.enterContext(subprocess.Popen(**command(words, machine), stdin=subprocess.DEVNULL, **more))
        self.addCleanup(process.kill)
        return process

    def lines(self):
        return self.log.read_text().count("\n") if self.log.exists() else 0

    def wait_for_lines(self, count):
        wait_for(lambda: self.lines() >= count, f"{count} lines")

    def test_a_sample_is_visible_at_once(self):
        process = self.start("0.01", "-csv", "-i=1", "--", "sleep", "600", stdout=subprocess.PIPE, text=True)
        self.assertEqual(len(csv_samples("".join(process.stdout.readline() for _ in range(3)))), 1)
        self.assertIsNone(process.poll())
        process.terminate()
        process.wait(PATIENCE_S)

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_each_sample_is_one_write(self):
        trace = self.folder / "trace"
        call = command(["0.01", "-i=5", f"-csv={self.log}"], "2x32x2x6", {"ASAN_OPTIONS": "detect_leaks=0"})
        subprocess.run(["strace", "-e", "trace=write,writev", "-o", trace, *call["args"]], env=call["env"], check=True)
        self.assertEqual(trace.read_text().count("write"), 1 + 5)

    def test_after_kill_9_every_earlier_sample_is_whole(self):
        moments = random.Random(1)
        for _ in range(10):
            self.log.unlink(missing_ok=True)
            process = self.start("1ms", f"-csv={self.log}")
            self.wait_for_lines(3)
            time.sleep(moments.uniform(0, 0.02))
            seen = self.lines() - 2
            process.kill()
            process.wait()
            whole_rows = self.log.read_text().rpartition("\n")[0]
            self.assertGreaterEqual(len(csv_samples(whole_rows)), seen)

    def test_a_full_disk_ends_only_its_own_output(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        result = run("1ms", "-i=100", "-silent", f"-csv={self.log}", "-json", preexec_fn=limit_files)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stderr.count("cannot write"), 1)
        self.assertLess(len(csv_samples(self.log.read_text())), 100)
        self.assertEqual(len(result.stdout.splitlines()), 100)

    def test_a_full_disk_fails_loudly_and_ends_on_a_whole_row(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        for words, to_stdout in ([f"-csv={self.log}"], False), (["-csv"], True):
            with open(self.log, "w") as log:
                result = run("1ms", "-silent", *words, preexec_fn=limit_files, stdout=log if to_stdout else None)
            self.assertEqual(result.returncode, 1)
            self.assertIn("cannot write", result.stderr)
            self.assertTrue(self.log.read_text().endswith(",\n"))
            self.assertGreater(len(csv_samples(self.log.read_text())), 1)

    def test_a_bad_path_fails_even_when_silenced(self):
        for path in self.folder / "absent/log", self.folder, "/dev/full":
            result = run("1ms", "-i=1", "-silent", f"-csv={path}")
            self.assertEqual(result.returncode, 1)
            self.assertIn(str(path), result.stderr)

    def test_a_run_that_cannot_start_touches_no_file(self):
        self.log.write_text("precious")
        fresh = self.folder / "fresh"
        for words, machine, status in (
            ([], "2x2x2x2,denied", 1),
            (["-e", "cpu/nonsense=1/"], "2x2x2x2", 2),
            (["-yc", "99"], "2x2x2x2", 2),
            (["--", "/absent"], "2x2x2x2", 127),
            (["-memory"], "1x2x1x0,virtual", 1),
        ):
            result = run("1ms", "-i=1", f"-csv={self.log}", f"-json={fresh}", *words, machine=machine)
            self.assertEqual(result.returncode, status, result.stderr)
            self.assertEqual(self.log.read_text(), "precious")
            self.assertFalse(fresh.exists())

    def test_two_outputs_cannot_share_a_file(self):
        self.log.write_text("precious")
        result = run("1ms", "-i=1", f"-csv={self.log}", f"-json={self.folder}/./log")
        self.assertEqual((result.returncode, self.log.read_text()), (2, "precious"))

    def test_a_closed_pipe_ends_quietly(self):
        for mode in "-csv", "-json", "-b":
            process = self.start("1ms", mode, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.wait(PATIENCE_S), process.stderr.read()), (0, b""))

    def test_signals_end_it_with_status_0(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT:
            self.log.unlink(missing_ok=True)
            process = self.start(
                "600", f"-csv={self.log}", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
            )
            self.wait_for_lines(2)
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_a_signal_keeps_the_interval_in_progress(self):
        for number in signal.SIGINT, signal.SIGTERM:
            self.log.unlink(missing_ok=True)
            recording = self.folder / number.name
            process = self.start("600", "-json", f"-csv={self.log}", f"-record={recording}", stdout=subprocess.PIPE)
            self.wait_for_lines(2)
            process.send_signal(number)
            self.assertEqual(process.stdout.read().count(b"\n"), 1)
            self.assertEqual(process.wait(PATIENCE_S), 0)
            self.assertEqual(len(csv_samples(self.log.read_text())), 1)
            self.assertEqual(output(f"-replay={recording}", "-csv"), self.log.read_text())

    def test_a_number_after_a_list_of_cpus_is_the_delay_with_a_note(self):
        for option in "-yc", "-cpus":
            result = run("-i=1", option, "0", "0.01")
            self.assertEqual(result.returncode, 0)
            self.assertIn(f"the number after {option}'s list is taken as the delay", result.stderr)
            self.assertNotIn("delay", run("0.01", "-i=1", option, "0").stderr)

    def test_a_full_unread_pipe_does_not_block_a_signal(self):
        for number, mode in (signal.SIGINT, "-csv"), (signal.SIGTERM, "-b"):
            process = self.start("1ms", mode, stdout=subprocess.PIPE)
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 65536)
            wait_for(lambda: "pipe_write" in Path(f"/proc/{process.pid}/wchan").read_text(), "the pipe to fill")
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_nohup_is_honoured(self):
        process = self.start(
            "0.01", f"-csv={self.log}", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
        )
        self.wait_for_lines(3)
        for number in signal.SIGHUP, signal.SIGUSR1:
            process.send_signal(number)
        self.wait_for_lines(self.lines() + 5)
        self.assertIsNone(process.poll())

    def test_a_stall_gives_one_long_sample_and_no_burst(self):
        process = self.start("0.05", f"-csv={self.log}", "-show=read_bytes_per_s")
        self.wait_for_lines(4)
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        process.send_signal(signal.SIGCONT)
        self.wait_for_lines(self.lines() + 4)
        process.terminate()
        process.wait(PATIENCE_S)
        rows = csv_samples(self.log.read_text())
        seconds = [float(row["System", "TIME(ticks)"]) / 2000 for row in rows]
        self.assertGreater(max(seconds), 0.45)
        self.assertGreater(min(seconds[:-1]), 0.0245)  # the signal cuts the last one short
        for row, length in zip(rows[:-1], seconds):
            self.assertAlmostEqual(float(row["System", "READ"]) / length, 6, delta=0.02)

    def test_the_locale_never_reaches_machine_output(self):
        if (
            not shutil.which("localedef")
            or subprocess.run(
                ["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de"], capture_output=True
            ).returncode
        ):
            self.skipTest("needs the locales package")
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de"}
        self.assertEqual(subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=os.environ | german), b"1,0")
        (row,) = csv_samples(output("0.05", "-i=1", "-csv", env=german))
        self.assertEqual(row["Core2 (Socket 0)", "IPC"], "1.500")
        (sample,) = json_samples("0.05", "-i=1", env=german)
        self.assertAlmostEqual(sample["system"]["package_watts"], 200, delta=0.1)

    def test_notes_go_to_stderr_unless_silenced(self):
        self.assertIn("IPC is missing", run("1ms", "-i=1", machine="1x2x1x0,bare").stderr)
        self.assertEqual(run("1ms", "-i=1", "-silent", machine="1x2x1x0,bare").stderr, "")

    def test_denied_counters_give_the_cause_and_the_fix(self):
        result = run("1ms", "-i=1", "-csv", "-silent", machine="2x2x2x2,denied")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("perf_event_paranoid is 2", result.stderr)
        self.assertIn("perf_event_paranoid=0", result.stderr)

    def test_named_metrics_of_which_none_can_be_measured_fail(self):
        self.assertEqual(run("1ms", "-i=1", "-show=page_hit", machine="1x2x1x0,virtual").returncode, 1)
        result = run("1ms", "-i=1", "-show=page_hit,ipc", machine="1x2x1x0,virtual")
        self.assertEqual(result.returncode, 0)
        self.assertIn("page_hit is missing: the hypervisor", result.stderr)


if __name__ == "__main__":
    unittest.main()
