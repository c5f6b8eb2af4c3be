"""Each view and key in a real terminal. See scripted_host.h for the figures."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import output
from terminal import ASCII, UTF8, Terminal, needs_tmux, pcmtop

MACHINES = {4: "1x2x2x2", 64: "2x16x2x6,watchdog", 1024: "8x64x2x4"}
DELAY = "0.25"


def cpus_of(text):
    return [int(number) for number in re.findall(r"^CPU +(\d+)(?! loses)\b", text, re.M)]


def clock_of(text):
    return text.splitlines()[0][-8:]


@needs_tmux
class EverySize(unittest.TestCase):
    def check_roomy(self, terminal, cpus, bar):
        terminal.press("1")
        terminal.shows(rf"cores, {cpus} CPUs", r"^System +6[23]% .*3\.00", r"^Socket 0 ",
                       rf"^CPU +\d+.* (100|75)% .*3\.00 +\S+ +10% +\d+% +{bar}", "q Quit")
        terminal.press("2")
        terminal.shows(r"READ .*WRITE .*PEAK .*PGHIT", rf"^Ch 1( s0)? +2\.0 +{bar}.* 1\.0 .* 15% .* 60%", "GB/s over")
        terminal.press("3")
        terminal.shows("^L3LOSS .*<10% .*40%", r"^Highest: CPU +\d+.* (20|35)%", without=r"rows \d")
        terminal.press("5")
        terminal.shows(r"^Socket 0 +100\.0\*? +20\.0\*? +3\.00 .* 50 ", r"^Core 1( s0)? +3\.00 +41 ")

    def check_tiny(self, terminal):
        for key, pattern in ("1", r"^CPU +\d+"), ("2", r"^Ch 0"), ("3", "^L3LOSS"), ("5", r"^Core 0"):
            terminal.press(key)
            terminal.shows(pattern, r"^\? Help +q Quit")
        terminal.press("1", *"sSrgGcccPMN[]+-,.{}", "Up", "Down", "NPage", "PPage", "End", "Home", "Left", "Right", "?")
        terminal.shows("^Keys")
        terminal.press("x", "/", "3", "Enter")
        terminal.shows(r"^CPU +3\b")

    def test_views(self):
        for cpus, machine in MACHINES.items():
            for locale, bar in (UTF8, "[■▪]"), (ASCII, "[|:]"):
                with self.subTest(cpus=cpus, locale=locale), Terminal(pcmtop(DELAY, machine, locale)) as terminal:
                    self.check_roomy(terminal, cpus, bar)
                    terminal.resize(200, 50)
                    terminal.shows(r"\A.{192}\d\d:\d\d:\d\d$")
                    self.check_roomy(terminal, cpus, bar)
                    self.assertEqual(terminal.text().isascii(), locale == ASCII)
                    terminal.resize(20, 5)
                    self.check_tiny(terminal)
                    terminal.resize(80, 24)
                    terminal.shows(r"\A.{72}\d\d:\d\d:\d\d$", "^System", r"^CPU +3\b.* 100% ")
                    terminal.press("q")
                    terminal.shows("^status 0$", without="System")

    def test_tasks(self):
        """A scripted machine has no tasks, so these are the demo's."""
        for locale in UTF8, ASCII:
            for size in (80, 24), (200, 50), (20, 5):
                with self.subTest(locale=locale, size=size), Terminal(pcmtop("-demo", None, locale), *size) as terminal:
                    terminal.shows("^System")
                    terminal.press("Space", *"}" * 6, "4", "M")
                    terminal.shows("^reindex")
                    for keys, shown in (("g", "^/.*reindex|^/system"), ("g / j a v a Enter", "^java"),
                                        ("Enter", "^java"), ("Escape", "^java"), ("H P", "^Total")):
                        terminal.press(*keys.split())
                        text = terminal.shows(shown, without="^nginx" if shown == "^java" else "(?!)")
                    self.assertTrue(text.isascii() or locale == UTF8)


@needs_tmux
class Keys(unittest.TestCase):
    def start(self, words=DELAY, machine=MACHINES[64]):
        terminal = self.enterContext(Terminal(pcmtop(words, machine)))
        terminal.shows(r"^System +\d")
        return terminal

    def test_sorting(self):
        terminal = self.start()
        terminal.until(lambda text: set(cpus_of(text)[:2]) == {27, 55})  # fully busy, and losing 35%
        for keys, heading, holds in (
                ("S S", "IPC▼", lambda cpu: cpu % 3 == 2), ("r", "IPC▲", lambda cpu: cpu % 3 == 0),
                ("> s F6", "READ▼", lambda cpu: cpu < 14), ("P", "BUSY▼", lambda cpu: cpu % 4 == 3),
                ("< I", "PLACE▼", lambda cpu: cpu >= 50), ("N", "PLACE▲", lambda cpu: cpu < 14)):
            terminal.press(*keys.split())
            terminal.until(lambda text: heading in text and cpus_of(text) and all(map(holds, cpus_of(text))), heading)

    def test_scrolling_keeps_the_totals(self):
        terminal = self.start()
        for keys, first in ("N NPage", 14), ("End", 50), ("PPage", 36), ("Home", 0), ("Down " * 14, 1), ("k " * 14, 0):
            terminal.press(*keys.split())
            terminal.shows(rf"^System.*\nSocket 0.*\nSocket 1.*\n.* {first + 1}-{first + 14} of 64 .*\nCPU +{first} ")

    def test_scrolling_sideways(self):
        terminal = self.start(DELAY + " -all")
        terminal.shows(r"^PLACE .*IPC", r"\[ \] more columns", without="HEADROOM")
        for _ in range(70):
            terminal.press("]")
        terminal.shows(r"^PLACE .*HEADROOM", without="IPC")
        terminal.press(*"[" * 70)
        terminal.shows(r"^PLACE .*IPC")

    def test_grouping(self):
        terminal = self.start()
        terminal.press("N")
        for noun, row in (("cores", "Core 1 s0 +8[78]%"), ("L3 caches", "L3 1 +6[23]%"),
                          ("NUMA nodes", "Node 1 +6[23]%"), ("sockets", "Socket 1 +6[23]%"),
                          ("CPUs", "CPU  1 s0 +50%")):
            terminal.press("g")
            terminal.shows(f"^── {noun} .*\n.*\n{row}")
        terminal.press("G")
        terminal.shows("^── sockets")

    def test_finding(self):
        terminal = self.start()
        for typed, found in (("2-4,40", [2, 3, 4, 40]), ("cpu6", [6, 60, 61, 62, 63]), ("0 S1", [40, 50, 60]),
                             ("qé", []), ("3 5", [3, 5]), ("CPU 3", [3]), ("Socket 1", list(range(32, 46)))):
            terminal.press("N", "/", *typed, "x", "BSpace", "Enter")
            terminal.until(lambda text: f'matching "{typed}"' in text and cpus_of(text) == found, typed)
        terminal.press("Escape")
        terminal.shows("1-14 of 64", without="matching")
        terminal.press("g", "g", "g", "/", *"socket 1", "Enter")
        terminal.shows('NUMA nodes matching "socket 1"', "^Node 1 ", without="^Node 0 ")

    def test_further_columns_say_that_they_are_scaled(self):
        terminal = self.start()
        terminal.press("c")
        terminal.shows(r"^System .* 75%\*", r"\* scaled")
        terminal.press("c")
        terminal.shows("BACK▼", r"^System +50%\*")

    def test_pause_and_history(self):
        terminal = self.start()
        terminal.press("Space")
        paused = terminal.shows("PAUSED", "Space Play")
        terminal.until(lambda text: terminal.press("x") or re.search(r"0:0[2-9] back|0:[1-5]\d back", text))
        self.assertEqual(terminal.text().splitlines()[:20], paused.splitlines()[:20])
        terminal.press(*"." * 9, "Left")
        terminal.until(lambda text: "PAUSED" in text and clock_of(text) != clock_of(paused))
        terminal.press("t", *clock_of(paused), "Enter", "Right", "Left")
        terminal.until(lambda text: clock_of(text) == clock_of(paused))
        terminal.press(*"{" * 40)
        terminal.shows(r"\A.*(\d\d:\d\d:\d\d)\n[^$]*from \1")
        terminal.press("Space")
        terminal.shows("Space Pause", without="PAUSED")

    def test_delay(self):
        terminal = self.start("1")
        for keys, shown in ("+", " 2s "), ("- - -", " 0.2s "), ("d Space . 3 Enter", " 0.3s "), \
                ("d 0 Enter", " 1s "), ("d x Enter", "'x' is not a delay"):
            terminal.press(*keys.split())
            terminal.shows(shown)

    def test_help_gives_this_processors_formulas(self):
        terminal = self.start()
        terminal.press("?", "Space")
        terminal.shows(r"L3LOSS +Share of cycles.*\n +CYCLE_ACTIVITY.STALLS_L3_MISS / ")
        terminal.press("2", "Space")
        terminal.shows("Help on Memory", "CAS_COUNT")
        terminal.press("q")
        terminal.shows("^Ch 0")

    def test_map_cursor_and_metric(self):
        terminal = self.start(machine=MACHINES[1024])
        terminal.press("3", "Down", "Down", "]")
        terminal.shows("^Cursor: CPU +65 s0 +15%")
        terminal.press("m", "m", "End")
        terminal.shows("^IPC ", "^Cursor: CPU 1023 s7 +0.50")
        terminal.press("Tab", "Tab")
        terminal.shows("PACKAGE")

    def test_options_choose_rows_and_columns(self):
        terminal = self.start(DELAY + " -show=l3_hit,ipc -ns -cpus=2-3")
        text = terminal.shows("^PLACE▲ +L3HIT +IPC$", "^Counting 2 of 64 CPUs", without=r"^Socket \d  ")
        self.assertEqual(cpus_of(text), [2, 3])

    def test_own_cost_is_shown(self):
        self.start().shows(r"own CPU \d+\.\d+%")


@needs_tmux
class FirstImpression(unittest.TestCase):
    def test_without_counters(self):
        with Terminal(pcmtop(DELAY, "1x2x2x0,bare,virtual")) as terminal:
            terminal.shows("^IPC is missing: this virtual machine has no hardware counters", "Fix: .*virtual PMU",
                           "pcmtop -demo", r"^CPU 1 +\d+% .* -$")
            terminal.press("2")
            terminal.shows("Memory bandwidth is missing: the hypervisor", "Fix: use a bare-metal")
            terminal.press("5")
            terminal.shows("Power is missing: the hypervisor")

    def test_denied(self):
        with Terminal(pcmtop(DELAY, "1x2x2x2,denied")) as terminal:
            terminal.shows("denied .*perf_event_paranoid is 2$", "Fix: run with sudo", r"^CPU 1 +\d+% .* - +40$")

    def test_idle(self):
        with Terminal(pcmtop(DELAY, "1x2x2x2,idle")) as terminal:
            terminal.shows("^The machine is idle", without="■")

    def test_this_machine(self):
        with Terminal(pcmtop(DELAY, None)) as terminal:
            terminal.shows(r"^System +\d+% ", r"^(IPC is missing|No IPC): \w|^System .* \d\.\d\d")


@needs_tmux
class Replay(unittest.TestCase):
    def test_demo_is_labelled_and_can_be_sought(self):
        with Terminal(pcmtop("-demo", None)) as terminal:
            terminal.shows("^pcmtop +modelled", "DEMO: modelled hardware +Playing")
            for keys, shown in (("Space " + "{ " * 12, "Paused .* 0:01 of 0:40"), ("Right Right Left", " 0:02 of"),
                                (". . ,", " 0:12 of"), ("} } {", " 0:1[567] of"), ("+ + + + + + -", " 32x "),
                                ("t 9 9 Enter", "'99' is not a time"), ("Space", "End .* 0:40 of 0:40"),
                                ("- - - - - - - Space", r"Playing .* 0:0\d of")):
                terminal.press(*keys.split())
                terminal.shows(shown)

    def test_the_headline_follows_a_seek_backwards(self):
        with Terminal(pcmtop("-demo", None)) as terminal:
            terminal.shows("Playing")
            terminal.press("Space", *"}" * 6)
            terminal.shows("^Socket 1 loses 5.%")
            terminal.press(*"{" * 12)
            terminal.shows("^Socket 1 loses 16%", r"^Socket 1 +\d+% .* 16% ")

    def test_damage_is_shown(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run")
            output(0.01, "-i=5", f"-record={path}")
            path.write_bytes(path.read_bytes() + b"not a part of it")
            with Terminal(pcmtop(f"-replay={path}", None), 160) as terminal:
                terminal.shows("REPLAY +End", r"^System +\d", "damaged")


if __name__ == "__main__":
    unittest.main()
