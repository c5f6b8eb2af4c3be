"""The screen leaves the terminal as it found it, however it ends, and sends it little."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import tempfile
import termios
import unittest

from harness import PATIENCE_S, SMALL, command, json_samples, wait_for
from terminal import Terminal, needs_tmux, pcmtop


class Pty:
    """pcmtop on a bare pseudo-terminal, which is read only when a test says so."""

    def __init__(self, test, *words, machine=SMALL, env=None, controlling=True, **streams):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        env = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": ""} | (env or {})
        self.process = subprocess.Popen(
            **command(words, machine, env), start_new_session=True, stdout=self.slave,
            **{"stdin": self.slave, "stderr": self.slave} | streams,
            preexec_fn=lambda: controlling and fcntl.ioctl(1, termios.TIOCSCTTY, 0))
        self.sent = b""
        test.addCleanup(self.close)

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self.slave)
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def read(self, quiet_s=0.0):
        """What comes until there has been nothing for so long."""
        start = len(self.sent)
        while select.select([self.master], [], [], quiet_s)[0]:
            self.sent += os.read(self.master, 65536)
        return self.sent[start:]

    def expect(self, text):
        wait_for(lambda: self.read() is not None and text in self.sent, text)

    def status(self):
        return self.process.wait(PATIENCE_S)

    def restored(self):
        return termios.tcgetattr(self.slave) == self.modes


class Ending(unittest.TestCase):
    def test_keys_and_signals(self):
        for way in b"q", b"\x1b[21~", b"\x03", signal.SIGTERM, signal.SIGHUP:
            with self.subTest(way=way):
                screen = Pty(self)
                screen.expect(b"3.00")
                self.assertFalse(screen.restored())
                os.write(screen.master, way) if isinstance(way, bytes) else screen.process.send_signal(way)
                self.assertEqual(screen.status(), 0)
                self.assertTrue(screen.restored())
                screen.expect(b"\x1b[?1049l")
                self.assertNotIn(b"\x1b[?100", screen.sent)  # mouse reporting

    def test_quitting_records_the_interval_in_progress(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        screen = Pty(self, 600, f"-record={folder}/run")
        screen.expect(b"3.00")
        os.write(screen.master, b"q")
        self.assertEqual(screen.status(), 0)
        self.assertEqual(len(json_samples(f"-replay={folder}/run")), 2)

    def test_count_of_samples(self):
        screen = Pty(self, 0.01, "-i=3")
        wait_for(lambda: screen.read() is not None and screen.process.poll() is not None)
        self.assertEqual(screen.status(), 0)
        self.assertTrue(screen.restored())

    def test_stalled_terminal(self):
        for number in signal.SIGINT, signal.SIGTERM:
            with self.subTest(number=number):
                screen = Pty(self, 0.01)
                screen.expect(b"3.00")
                wait_for(lambda: os.write(screen.master, b"\f") and not select.select([], [screen.slave], [], 0.05)[1])
                os.write(screen.master, b"\f")
                screen.process.send_signal(number)
                self.assertEqual(screen.status(), 0)
                self.assertTrue(screen.restored())

    def test_hang_up_with_and_without_its_signal(self):
        for controlling in True, False:
            with self.subTest(controlling=controlling):
                screen = Pty(self, controlling=controlling)
                screen.expect(b"3.00")
                screen.hang_up()
                self.assertEqual(screen.status(), 0)

    def test_end_of_input(self):
        for stdin in subprocess.DEVNULL, subprocess.PIPE:
            with self.subTest(stdin=stdin):
                screen = Pty(self, stdin=stdin)
                if screen.process.stdin:
                    screen.process.stdin.close()
                    screen.process.stdin = None
                screen.expect(b"stdin has ended")
                self.assertEqual(screen.status(), 0)
                self.assertTrue(screen.restored())

    def test_unknown_terminal(self):
        screen = Pty(self, env={"TERM": "no-such"})
        self.assertEqual(screen.status(), 1)
        self.assertRegex(screen.read(), rb"\Apcmtop: the terminal type TERM=no-such is unknown here\s+try TERM=")

    def test_dumb_terminal_gets_plain_text(self):
        screen = Pty(self, 0.01, "-i=1", env={"TERM": "dumb"})
        screen.expect(b"System")
        self.assertNotIn(b"\x1b", screen.sent)


class Sending(unittest.TestCase):
    def test_colours(self):
        for env, basic, rich in (({}, True, True), ({"TERM": "xterm"}, True, False), ({"NO_COLOR": "1"}, False, False),
                                 ({"TERM": "vt100"}, False, False)):
            with self.subTest(env=env):
                screen = Pty(self, env=env)
                screen.expect(b"own CPU")
                self.assertEqual(bool(re.search(rb"\x1b\[[34][0-7]m", screen.sent)), basic)
                self.assertEqual(b"38;5;" in screen.sent, rich)
                self.assertNotRegex(screen.sent, rb"\x1b\[(37|40|47)m")  # the user's own ink and paper stay

    def test_numbers_ignore_the_locale(self):
        Pty(self, env={"LC_ALL": "de_DE.UTF-8"}).expect(b"3.00")

    def test_nothing_while_paused(self):
        screen = Pty(self, 0.01)
        screen.expect(b"3.00")
        os.write(screen.master, b" ")
        screen.expect(b"PAUSED")
        screen.read(0.2)
        self.assertEqual(screen.read(1.2), b"")

    def test_only_changes(self):
        screen = Pty(self, 0.1)
        screen.expect(b"own CPU")
        os.write(screen.master, b"+")
        screen.sent = b""
        wait_for(lambda: screen.read() is not None and len(screen.sent) > 100)
        self.assertNotRegex(screen.sent, b"System|Help|BUSY")


@needs_tmux
class JobControl(unittest.TestCase):
    def test_suspend_background_and_foreground(self):
        self.suspend_and_resume("0.1")

    def test_the_same_while_recording(self):
        self.suspend_and_resume(f"0.1 -record={self.enterContext(tempfile.TemporaryDirectory())}/run")

    def suspend_and_resume(self, words):
        with Terminal("env PS1='ready> ' bash --norc +o history") as terminal:
            terminal.press(pcmtop(words), "Enter")
            terminal.shows(r"^System +\d")
            terminal.press("C-z")
            terminal.shows("Stopped", without="^System")
            terminal.resize(100, 30)
            terminal.press("fg", "Enter")
            terminal.shows(r"\A.{92}\d\d:\d\d:\d\d$", r"^System +\d")
            terminal.press("C-z")
            terminal.shows("Stopped[^$]*Stopped", without="^System")
            terminal.press("bg; sleep 0.5; jobs", "Enter")
            terminal.shows("Running", without="^System")
            terminal.press("fg", "Enter")
            terminal.shows(r"^System +\d")
            terminal.press("Down", "5")
            terminal.shows("PACKAGE")
            terminal.press("C-z")
            terminal.shows("Running[^$]*Stopped", without="^System")
            terminal.press("kill %1; while jobs %1; do sleep 0.1; done >/dev/null; echo gone$?", "Enter")
            terminal.shows("^gone0")


if __name__ == "__main__":
    unittest.main()
