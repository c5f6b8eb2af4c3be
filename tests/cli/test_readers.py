"""A reader that is slow, stalled or gone affects only its own output."""

import itertools
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import unittest
import urllib.request
from pathlib import Path

from harness import PATIENCE_S, SMALL, command, csv_samples, json_samples, output, run, wait_for
from test_exporter import free_port
from test_terminal import Pty

LARGE = "2x32x2x6"  # with -all, a line of JSON is larger than a pipe
CONTROL_S, CONTROL_Q = b"\x13", b"\x11"


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file, self.fifo, self.notes = (self.folder / name for name in ("file", "fifo", "notes"))
        os.mkfifo(self.fifo)

    def start(self, *words, machine=SMALL, **streams):
        notes = self.enterContext(self.notes.open("w"))
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": notes} | streams
        process = self.enterContext(subprocess.Popen(**command(words, machine), cwd=self.folder, **streams))
        self.addCleanup(process.kill)
        return process

    def rows(self):
        return self.file.read_text().count("\n") - 2 if self.file.exists() else 0

    def recorded(self):
        return run(f"-replay={self.file}", "-json", "-show=ipc").stdout.count("\n")

    def wait_until_closed(self):
        wait_for(lambda: run(f"-replay={self.file}", "-json").stderr == "", "the end of the recording")


class Gone(Case):
    def test_the_recording_outlives_a_closed_pipe(self):
        for mode in [], ["-csv"], ["-json"]:
            self.file.unlink(missing_ok=True)
            process = self.start("0.01", "-i=50", f"-record={self.file}", *mode)
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.wait(PATIENCE_S), self.recorded()), (0, 50))
            self.assertEqual(self.notes.read_text().count("the other outputs go on"), 1)

    def test_even_one_that_was_closed_before_the_header(self):
        reading, writing = os.pipe()
        os.close(reading)
        result = run("1ms", "-i=5", "-b", f"-csv={self.file}", stdout=writing)
        os.close(writing)
        self.assertEqual((result.returncode, self.rows()), (0, 5))

    def test_a_log_outlives_a_terminal_that_hangs_up(self):
        terminal = Pty(self, "0.01", "-b", f"-csv={self.file}", controlling=False)
        terminal.expect(b"System")
        terminal.hang_up()
        seen = self.rows()
        wait_for(lambda: self.rows() > seen + 10, "more rows")

    def test_the_run_ends_with_its_last_reader(self):
        process = self.start("0.01", "-b", f"-csv={self.fifo}")
        with self.fifo.open() as reader:
            reader.readline()
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE_S), 0)


class Stalled(Case):
    def test_files_finish_and_the_reader_then_gets_everything(self):
        process = self.start("1ms", "-i=100", "-json", f"-record={self.file}")
        self.wait_until_closed()
        self.assertEqual(process.stdout.read().decode(), output(f"-replay={self.file}", "-json"))
        self.assertEqual((process.wait(PATIENCE_S), self.recorded(), self.notes.read_text()), (0, 100, ""))

    def test_a_socket_that_is_also_stderr(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.start("1ms", "-all", "-json", f"-csv={self.file}", machine=LARGE, stdout=theirs, stderr=theirs)
            wait_for(lambda: self.rows() > 150, "more than the queue holds")
            with ours.makefile() as reader:
                while not (line := reader.readline()).startswith("pcmtop: "):
                    json.loads(line)
        self.assertIn("misses samples", line)

    def test_the_exporter_serves_beside_a_fifo_that_nobody_has_opened(self):
        port = free_port()
        self.start("1ms", f"-listen={port}", f"-csv={self.fifo}")
        wait_for(lambda: "serving" in self.notes.read_text(), "the exporter")

        def samples():
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE_S) as page:
                return int(re.search(rb"\npcmtop_samples_total (\d+)", page.read())[1])

        wait_for(lambda: samples() > 10, "samples without a reader")
        with self.fifo.open() as reader:
            self.assertEqual(len(csv_samples("".join(reader.readline() for _ in range(12)))), 10)
            seen = samples()
            wait_for(lambda: samples() > seen + 200, "samples while the reader stalls")

    def test_a_fifo_whose_reader_comes_after_the_run_loses_nothing(self):
        process = self.start("1ms", "-i=3", f"-csv={self.fifo}", f"-record={self.file}")
        self.wait_until_closed()
        self.assertEqual(len(csv_samples(self.fifo.read_text())), 3)
        self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_memory_is_bounded_and_every_missed_sample_is_counted(self):
        process = self.start("1ms", "-all", "-json", "-silent", f"-csv={self.file}", machine=LARGE)

        def resident_kb():
            return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])

        wait_for(lambda: "misses samples" in self.notes.read_text(), "the warning")
        seen, before_kb = self.rows(), resident_kb()
        wait_for(lambda: self.rows() > seen + 100, "more rows")
        self.assertLess(resident_kb() - before_kb, 1024)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE_S), 0)
        received = [json.loads(line) for line in process.stdout]
        missed = int(re.search(r"stdout fell behind and missed (\d+) samples", self.notes.read_text())[1])
        self.assertEqual(len(received) + missed, self.rows())

    def test_a_recording_that_misses_samples_still_covers_the_whole_run(self):
        process = self.start("1ms", "-all", "-record=-", f"-json={self.file}", "-nc", "-ns", machine="4x128x2x12")
        wait_for(lambda: "misses samples" in self.notes.read_text(), "the warning")
        data = b""
        seen = self.rows()
        while len(data) < 9 << 20 or self.rows() < seen + 5:
            data += process.stdout.read(65536)
        process.terminate()
        (self.folder / "copy").write_bytes(data + process.stdout.read())
        live = [json.loads(line) for line in self.file.read_text().splitlines()]
        again = json_samples(f"-replay={self.folder}/copy", "-nc", "-ns")
        self.assertLess(len(again), len(live))
        # The signal leaves a slow reader little time, so the very last samples may be lost too.
        covered = sum(sample["interval_s"] for sample in again)
        ends = list(itertools.accumulate(sample["interval_s"] for sample in live))
        self.assertAlmostEqual(min(abs(end - covered) for end in ends[seen:]), 0, places=5)

    def test_a_replay_waits_and_loses_nothing(self):
        # The live log goes to a file: it is so large that a pipe's reader could miss samples.
        output("1ms", "-i=150", "-all", f"-json={self.folder}/live", f"-record={self.folder}/run", machine=LARGE)
        live = (self.folder / "live").read_text()
        process = self.start(f"-replay={self.folder}/run", "-json", f"-csv={self.file}")
        wait_for(lambda: "pipe_write" in Path(f"/proc/{process.pid}/wchan").read_text(), "the pipe to fill")
        self.assertEqual(process.stdout.read().decode(), live)
        self.assertEqual((process.wait(PATIENCE_S), self.rows()), (0, 150))

    def test_an_only_output_ends_on_a_whole_row_after_a_signal(self):
        process = self.start("1ms", "-all", "-json", machine=LARGE)
        wait_for(lambda: "pipe_write" in Path(f"/proc/{process.pid}/wchan").read_text(), "the pipe to fill")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE_S), 0)
        self.assertTrue([json.loads(line) for line in process.stdout])


class Terminals(Case):
    def assert_recording_goes_on(self):
        seen = self.recorded()
        wait_for(lambda: self.recorded() > seen + 30, "more samples")

    def test_control_s_does_not_stop_the_recording(self):
        for mode in [], ["-b"]:
            with self.subTest(mode=mode):
                self.file.unlink(missing_ok=True)
                terminal = Pty(self, "0.01", f"-record={self.file}", *mode)
                terminal.expect(b"3.00")
                os.write(terminal.master, CONTROL_S + b"\f5")
                self.assert_recording_goes_on()
                os.write(terminal.master, CONTROL_Q)
                terminal.expect(b"System" if mode else b"PACKAGE")
                os.write(terminal.master, b"\x03")
                terminal.expect(b"Maximum" if mode else b"\x1b[?1049l")
                self.assertEqual(terminal.status(), 0)
                self.assertTrue(terminal.restored())

    def test_nor_does_a_terminal_that_stalls_within_a_picture(self):
        terminal = Pty(self, "0.01", f"-record={self.file}", machine=LARGE)
        terminal.expect(b"3.00")
        os.write(terminal.master, b"\f" * 100)
        self.assert_recording_goes_on()
        terminal.process.terminate()
        self.assertEqual(terminal.status(), 0)
        self.assertTrue(terminal.restored())


if __name__ == "__main__":
    unittest.main()
