"""Each view and key in a real terminal. See scripted_host.h for the figures."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import json_samples, output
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

    def check_tasks(self, terminal, tasks):
        def figures(task):
            return (rf"{100 * task['cpu_share']:.1f}% +{task['ipc']:.2f} +{task['l2_loss']:.0%} +{task['l3_loss']:.0%} "
                    rf"+\d\S+")

        ranked = sorted(tasks, key=lambda task: -task["lost_cycles_per_s"])
        java, = (task for task in tasks if task["name"] == "java")
        row = rf"^java +{java['pid']} +{java['user']} +{figures(java)}"
        terminal.press("M")
        terminal.shows("LOST[▼v]", "\n".join(rf"^{t['name']} +{t['pid']} +{t['user']} +{figures(t)}.*" for t in ranked))
        terminal.press("g")
        terminal.shows("\n".join(rf"^{task['cgroup'][:30]}\S* +1 +{figures(task)}.*" for task in ranked))
        terminal.press("/", *"java", "Enter", "Enter")
        terminal.shows(f"processes in {java['cgroup']}", row, without="^nginx")
        terminal.press("Enter")
        text = terminal.shows(f"threads of process {java['pid']}", rf"^Total +{figures(java)}")
        self.assertEqual(len(re.findall(rf"^\S+ +\d+ +{java['user']} ", text, re.M)), java["threads"])
        terminal.press("Escape")
        terminal.shows(f"processes in {java['cgroup']}", row)
        terminal.press("H", "P")
        terminal.shows("threads that ran", rf"^Total +{100 * sum(task['cpu_share'] for task in tasks):.1f}% ")

    def test_tasks(self):
        """A scripted machine has no tasks, so these are the demo's, as its JSON gives them."""
        tasks = json_samples("-demo", "-tasks", machine=None)[27]["tasks"]
        self.assertEqual(len(tasks), 5)
        for locale in UTF8, ASCII:
            for size in (80, 24), (200, 50):
                with self.subTest(locale=locale, size=size), Terminal(pcmtop("-demo", None, locale), *size) as terminal:
                    terminal.shows("^System")
                    terminal.press("Space", *"{" * 12, *["Right"] * 27, "4")
                    terminal.shows("Paused .* 0:28 of")
                    self.check_tasks(terminal, tasks)
                    self.assertEqual(terminal.text().isascii(), locale == ASCII)
                    terminal.press("H")
                    terminal.resize(20, 5)
                    terminal.shows(r"^Total *\nreindex *$")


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
                ("> s F6", "TEMP▼", lambda cpu: cpu % 32 >= 24), ("P", "BUSY▼", lambda cpu: cpu % 4 == 3),
                ("< I", "PLACE▼", lambda cpu: cpu >= 50), ("N", "PLACE▲", lambda cpu: cpu < 14)):
            terminal.press(*keys.split())
            terminal.until(lambda text: heading in text and cpus_of(text) and all(map(holds, cpus_of(text))), heading)

    def test_the_arrow_is_on_the_order(self):
        terminal = self.start()
        terminal.shows("CPUs, by cycles lost a second▼", without="L3LOSS▼")
        headings = []
        for _ in range(7):
            terminal.press("s")
            text = terminal.until(lambda text: (found := re.search(r"(\w+)[▼▲]", text)) and found[1].upper() != "SECOND"
                                  and [found[1]] != headings[-1:], "the next column")
            heading = re.search(r"^.*?(\w+)[▼▲]", text, re.M)
            headings.append(heading[1])
            if heading[1] != "PLACE":
                rows = re.findall(r"^CPU +\d+ s.*", text, re.M)
                values = [float(row[:len(heading[0]) - 1].split()[-1].rstrip("%")) for row in rows]
                self.assertEqual((len(values), values), (14, sorted(values, reverse=True)), text)
        self.assertEqual(headings, ["L3LOSS", "TEMP", "PLACE", "BUSY", "GHz", "IPC", "L2LOSS"])
        terminal.press("G", "s", "s")
        terminal.shows("READ▼", "^── sockets")
        terminal.press("g")
        terminal.shows("PLACE▲", "^── CPUs .*\nCPU +0 ")
        terminal.press("M", "r")
        terminal.shows("CPUs, by cycles lost a second▲ .*\nCPU .* 25% .* 5% ")

    def test_channels_and_cores_are_not_sorted_by_what_only_sockets_have(self):
        terminal = self.start()
        terminal.press("2", "S")
        terminal.shows("PGMISS▼")
        terminal.press("5", "s")
        terminal.shows("GHz▼")

    def test_escape_returns_from_a_places_tasks(self):
        with Terminal(pcmtop("-demo", None)) as terminal:
            terminal.shows("^System")
            for view, sign in ("1", "^PLACE .*L3LOSS"), ("3", "^Highest: CPU"), ("5", "^PLACE.* PACKAGE"):
                terminal.press(view, "Enter")
                terminal.shows("that ran on C.*Esc goes back", without=sign)
                terminal.press("Escape")
                terminal.shows(sign)
            terminal.press("4")
            terminal.shows("processes that ran ─")

    def test_top_down_is_by_core_where_cpus_lack_it(self):
        terminal = self.start()
        terminal.press("c", "c")
        terminal.shows(r"^── cores .*\n(Core \d+ s\d +50%\* .* 30%\*.*\n){14}", without="missing")
        terminal.press("c")
        terminal.shows(r"^── CPUs")
        self.start(DELAY + " -show=ipc,retiring").shows(r"^Core 0 s0 +0\.83\*? +30%")

    def test_help_on_tasks_calls_nothing_missing_that_is_there(self):
        with Terminal(pcmtop("-demo -tasks", None), 120, 70) as terminal:
            terminal.shows(r"^java .* \d+\.\d% ")
            terminal.press("?")
            text = terminal.shows("Help on Tasks", "CPU is the share of one CPU", "^ L3LOSS ", "^Marks")
            self.assertNotRegex(text, "Missing: |list of numbers")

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


class PlainText(unittest.TestCase):
    def test_values_end_under_their_headings_and_have_the_same_decimals(self):
        for text in output("-demo", "-b", "-all", machine=None), output(0.05, "-i=2", "-b", "-all", "-memory"):
            ends, decimals = {}, {}
            for line in text.split("Whole run")[0].splitlines():
                if re.match(r"\d{4}-\d\d-\d\d ", line):
                    ends = {word.end(): word[0] for word in re.finditer(r"(?<= )\S+", line)}
                elif place := re.match(r"\d\d:\d\d\S+ (System|\w+ +\d+( s\d)?)", line):
                    for cell in re.compile(r"[^ *!]+").finditer(line, place.end()):
                        self.assertIn(cell.end(), ends, line)
                        self.assertEqual(line[cell.start() - 1], " ", line)
                        if number := re.fullmatch(r"\d+\.(\d+)", cell[0]):
                            decimals.setdefault(ends[cell.end()], set()).add(len(number[1]))
            self.assertEqual((decimals["L3MPI"], decimals["IPC"], decimals["WRITE"]), ({4}, {2}, {1}))
            self.assertEqual({heading for heading, found in decimals.items() if len(found) > 1}, set())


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
