"""Rows by node, L3, core and core type, and the rows that only whole cores can have."""

import re
import unittest

from harness import SOURCE, csv_samples, json_samples, output, run
from terminal import Terminal, needs_tmux, pcmtop

QUICK = [".02", "-i=1"]
WITH_TASKS = f"-replay={SOURCE}/tests/data/v1-tasks.pcmtop"


def places_in(text):
    return re.findall(r"(?m)^[\d:.]{12} (\w+(?: \w+)*?)(?: s\d)?  ", text)


class By(unittest.TestCase):
    def test_text_has_those_rows_in_place_of_the_cpus(self):
        for word, rows in ("node", ["Node 0", "Node 1"]), (" L3 ", ["L3 0", "L3 1"]), ("type", ["All cores"]):
            with self.subTest(word):
                self.assertEqual(places_in(output("-demo", "-i=1", "-b", f"-by={word}", machine=None)),
                                 ["System", "Socket 0", "Socket 1", *rows])

    def test_a_node_adds_up_its_cpus_before_it_divides(self):
        sample, = json_samples("-demo", "-i=1", "-by=node", machine=None)
        self.assertEqual([len(sample[name]) for name in ("nodes", "l3s", "cpus")], [2, 2, 32])
        for node in sample["nodes"]:
            cpus = [cpu for cpu in sample["cpus"] if cpu["node"] == node["node"]]
            instructions, cycles = (sum(cpu[key] for cpu in cpus) for key in ("instructions_per_s", "cycles_per_s"))
            self.assertAlmostEqual(node["ipc"], instructions / cycles, 9)

    def test_csv_has_a_block_for_each(self):
        row, = csv_samples(output("-demo", "-i=1", "-csv", "-by=l3", machine=None))
        self.assertEqual(row["L3 1", "IPC"], row["Socket 1", "IPC"])
        self.assertFalse([group for group, _ in row if group.startswith("Core")])

    @needs_tmux
    def test_the_screen_starts_with_that_grouping(self):
        with Terminal(pcmtop("-demo -by=node", machine=None)) as terminal:
            terminal.shows(r"^Node 1 ", "NUMA nodes", without=r"^CPU \d+ s")

    def test_what_cannot_be_had_is_refused_with_the_cause(self):
        for words, status, message in ((["-by=nod"], 2, "nearest: node"), (["-by=link"], 1, "no links"),
                                       (["-by=node", "-attach", "--", "true"], 2, "counted as a whole")):
            with self.subTest(words):
                result = run(*QUICK, "-b", *words)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.returncode, status)


class WholeCores(unittest.TestCase):
    def test_every_log_has_top_down_by_core_where_cpus_cannot_have_it(self):
        words = WITH_TASKS, "-i=1", "-show=retiring"
        cores = json_samples(*words, machine=None)[0]["cores"]
        row, = csv_samples(output(*words, "-csv", machine=None))
        text = output(*words, "-b", machine=None)
        self.assertEqual(len(cores), 4)
        for core in cores:
            name = f"Core {core['core']} s{core['socket']}"
            self.assertAlmostEqual(float(row[name, "retiring"]), core["retiring"], 3)
            self.assertRegex(text, rf"{name} +{100 * core['retiring']:.0f}%")


class Tasks(unittest.TestCase):
    def test_an_event_that_tasks_cannot_have_keeps_its_column_and_says_why(self):
        sample = json_samples(WITH_TASKS, "-tasks", machine=None)[0]
        self.assertEqual({task["missing"]["cpu-cycles:k"] for task in sample["tasks"]}, {"not_at_switch"})

    def test_no_time_is_invented_for_what_is_unattributed(self):
        shares = [task["cpu_share"] for sample in json_samples(WITH_TASKS, "-tasks", machine=None)
                  for task in sample["tasks"] if task["name"] == "unattributed"]
        self.assertIn(0, shares)
        self.assertFalse([share for share in shares if 0 < share < 1e-7])


if __name__ == "__main__":
    unittest.main()
