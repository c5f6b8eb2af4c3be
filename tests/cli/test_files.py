"""What an output may do to the file that it is given."""

import os
import stat
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE_S, SOURCE, command, csv_samples, json_samples, output, run, wait_for

WITH_TASKS = f"-replay={SOURCE}/tests/data/v1-tasks.pcmtop"


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "file"

    def start(self, *words, stdout=subprocess.DEVNULL):
        process = self.enterContext(subprocess.Popen(**command(words), stdin=subprocess.DEVNULL, stdout=stdout))
        self.addCleanup(process.kill)
        return process

    def size(self):
        return self.file.stat().st_size if self.file.exists() else 0

    def assert_refused(self, result, cause):
        self.assertEqual(result.returncode, 1)
        self.assertIn(cause, result.stderr)


class Refusals(Case):
    def test_a_file_that_another_copy_is_writing(self):
        for first in "-csv", "-json", "-b":
            self.file.unlink(missing_ok=True)
            with self.file.open("a") as appending:
                if first == "-b":
                    writer = self.start("0.01", first, stdout=appending)
                else:
                    writer = self.start("0.01", f"{first}={self.file}")
                wait_for(self.size)
                before = self.file.read_bytes()
                for second in "-csv", "-json", "-record":
                    self.assert_refused(run("1ms", "-i=1", "-nc", f"{second}={self.file}"), "another copy")
                self.assert_refused(run("1ms", "-i=1", "-nc", "-csv", stdout=appending), "another copy")
                self.assertTrue(self.file.read_bytes().startswith(before))
                writer.kill()
                writer.wait()
                output("1ms", "-i=1", f"-csv={self.file}")
                self.assertEqual(len(csv_samples(self.file.read_text())), 1)

    def test_copies_may_share_a_text_log_that_the_shell_has_opened(self):
        with self.file.open("a") as appending:
            self.start("0.01", stdout=appending)
            wait_for(self.size)
            self.assertEqual(run("1ms", "-i=1", stdout=appending).returncode, 0)

    def test_a_recording(self):
        output("1ms", "-i=1", f"-record={self.file}")
        content = self.file.read_bytes()
        for form in "-csv", "-json":
            self.assert_refused(run(WITH_TASKS, f"{form}={self.file}"), "is a recording")
        with self.file.open("a") as appending:
            self.assert_refused(run("1ms", "-i=1", "-b", stdout=appending), "is a recording")
        self.assertEqual(self.file.read_bytes(), content)


class Descriptors(Case):
    def test_what_the_shell_has_opened_is_added_to(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        for form, start in ("-csv", "System,"), ("-json", '{"format"'):
            for path in "/dev/stdout", "/dev/stderr", "/dev/fd/{}", "/proc/self/fd/{}", self.folder / "link":
                for mode in "a", "w":
                    self.file.unlink(missing_ok=True)
                    with self.subTest(form=form, path=path, mode=mode), self.file.open(mode) as log:
                        os.write(log.fileno(), b"old\n")
                        run("1ms", "-i=1", f"{form}={path}".format(log.fileno()), stdout=log, stderr=log,
                            pass_fds=[log.fileno()])
                        os.write(log.fileno(), b"new\n")
                        self.assertRegex(self.file.read_text(), rf"(?s)\Aold\n{start}.*\nnew\n\Z")

    def test_and_so_is_what_another_process_has_opened(self):
        self.file.write_text("old\n")
        with self.file.open("a") as log:
            output("1ms", "-i=1", f"-csv=/proc/{os.getpid()}/fd/{log.fileno()}")
        self.assertTrue(self.file.read_text().startswith("old\nSystem,"))

    def test_a_descriptor_that_the_shell_has_not_opened_is_refused(self):
        for number in range(3, 10):
            self.assert_refused(run("1ms", "-i=1", f"-csv=/dev/fd/{number}"), "cannot open")

    def test_a_dash_records_to_stdout(self):
        for words in ["-record=-"], ["-record", "-"], ["-record=-", "--", "echo", "the command's own"]:
            data = output("1ms", "-i=1", f"-json={self.file}", *words, text=False, cwd=self.folder)
            again = output("-replay=-", "-json", stdin=None, input=data, text=False)
            self.assertEqual(again, self.file.read_bytes())
        self.assertEqual(list(self.folder.iterdir()), [self.file])
        self.file.write_bytes(output("1ms", "-i=2", "-record=-", text=False, cwd=self.folder))
        self.assertEqual(len(json_samples(f"-replay={self.file}")), 2)
        self.assertEqual(run("-i=1", "-record=-", "-b", cwd=self.folder).returncode, 2)


class Names(Case):
    def mode(self):
        return stat.S_IMODE(self.file.stat().st_mode)

    def test_they_are_recorded_only_with_tasks(self):
        self.assertTrue(json_samples(WITH_TASKS, "-tasks", f"-record={self.folder}/with")[0]["tasks"])
        self.assertTrue(json_samples(f"-replay={self.folder}/with", "-tasks")[0]["tasks"])
        output(WITH_TASKS, "-json", f"-record={self.file}", umask=0o022)
        self.assertNotIn("tasks", json_samples(f"-replay={self.file}", "-tasks")[0])
        self.assertEqual(self.mode(), 0o644)

    def test_a_file_that_has_them_is_private(self):
        for form in "-record", "-json":
            for exists in False, True:
                self.file.unlink(missing_ok=True)
                if exists:
                    self.file.touch()
                    self.file.chmod(0o644)
                output(WITH_TASKS, "-tasks", f"{form}={self.file}", umask=0o022)
                self.assertEqual(self.mode(), 0o600, (form, exists))


class Rotation(Case):
    def rotate(self, *words, **more):
        """The file after a copytruncate."""
        process = self.start("0.02", *words, **more)
        header = wait_for(self.size)
        wait_for(lambda: self.size() > header)
        os.truncate(self.file, 0)
        grown = wait_for(self.size)
        wait_for(lambda: self.size() > grown)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE_S), 0)
        return self.file.read_bytes()

    def test_csv_gets_its_header_again(self):
        self.assertIn(("System", "IPC"), csv_samples(self.rotate(f"-csv={self.file}").decode())[0])

    def test_so_do_logs_that_the_shell_has_opened(self):
        for words, mode, start in (["-csv", "-memory"], "a", b",,SKT0"), (["-b"], "w", b"pcmtop  "):
            self.file.unlink(missing_ok=True)
            with self.file.open(mode) as log:
                self.assertTrue(self.rotate(*words, stdout=log).startswith(start), words)

    def test_a_recording_starts_afresh(self):
        self.rotate(f"-record={self.file}", f"-json={self.folder}/live")
        again = run(f"-replay={self.file}", "-json")
        self.assertEqual((again.returncode, again.stderr), (0, ""))
        self.assertTrue(again.stdout)
        self.assertTrue((self.folder / "live").read_text().endswith(again.stdout))


if __name__ == "__main__":
    unittest.main()
