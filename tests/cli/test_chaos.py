"""Logs through random faults (see support/chaos_main.c): the outputs agree, and nothing grows."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness

CHAOS = str(harness.BUILD / "tests/pcmtop-chaos")

# JSON key: CSV name, the CSV's factor, whether it is an amount per interval; text heading, the text's factor
COLUMNS = {
    "ipc": ("IPC", 1, False, "IPC", 1),
    "l3_loss": ("L3CLK", 1, False, "L3LOSS", 100),
    "l2_loss": ("L2CLK", 1, False, "L2LOSS", 100),
    "active_ghz": ("CFREQ", 1, False, "GHz", 1),
    "read_bytes_per_s": ("READ", 1e-9, True, "READ", 1e-9),
    "write_bytes_per_s": ("WRITE", 1e-9, True, "WRITE", 1e-9),
    "celsius": ("DEGC", 1, False, "TEMP", 1),
}


def chaos(seed, *words, **more):
    return subprocess.run([CHAOS, str(seed), *words], stderr=subprocess.PIPE, text=True, check=True, **more)


def places(sample):
    """Each place's figures, with its CSV group and its name in the text."""
    yield sample["system"], "System", "System"
    for socket in sample["sockets"]:
        yield socket, f"Socket {socket['socket']}", f"Socket {socket['socket']}"
    for cpu in sample["cpus"]:
        yield cpu, f"Core{cpu['cpu']}", f"CPU {cpu['cpu']}"


def text_rows(text):
    """For each sample, each place's cells by heading. A value ends where its heading does, and its mark follows."""
    samples, ends = [], {}
    for line in text.split("Whole run")[0].splitlines():
        if re.match(r"\d{4}-\d\d-\d\d ", line):
            ends = {word[0]: word.end() for word in re.finditer(r"(?<= )\S+", line)}
        elif row := re.match(r"\d\d:\d\d:\d\d\S* (System|Socket +\d+|CPU +\d+)", line):
            if row[1] == "System":
                samples.append({})
            cells = {heading: line.ljust(end + 1)[:end + 1] for heading, end in ends.items()}
            samples[-1][" ".join(row[1].split())] = {name: cell[:-1].rpartition(" ")[2] + cell[-1].strip()
                                                     for name, cell in cells.items()}
    return samples


class Agreement(unittest.TestCase):
    def compare_csv(self, figures, key, cells, seconds):
        name, factor, is_amount = COLUMNS[key][:3]
        if figures[key] is None:
            self.assertEqual(cells.get(name, ""), "")
            return
        wanted = figures[key] * factor * (seconds if is_amount else 1)
        self.assertAlmostEqual(float(cells[name]), wanted, delta=1e-3 * wanted)
        self.assertLessEqual(float(cells["COVERAGE"]), figures.get("coverage", {}).get(key, 1))
        if key in figures.get("partial", []):
            self.assertEqual(cells["PARTIAL"], "1")

    def compare_text(self, figures, key, cells):
        heading, factor = COLUMNS[key][3:]
        if figures[key] is None:
            self.assertIn(cells.get(heading, "-"), ["-", ""])
            return
        number, mark = re.fullmatch(r"([\d.]+)%?([*!]?)", cells[heading]).groups()
        self.assertAlmostEqual(float(number), figures[key] * factor, delta=0.501 / 10 ** len(number.partition(".")[2]))
        self.assertEqual(mark, "!" if key in figures.get("partial", []) else "*" * (key in figures.get("coverage", {})))

    def compare(self, sample, row, lines):
        groups = {}
        for (title, column), cell in row.items():
            groups.setdefault(title.partition(" (")[0], {})[column] = cell
        for figures, group, name in places(sample):
            for key in COLUMNS.keys() & figures.keys():
                self.compare_csv(figures, key, groups[group], sample["interval_s"])
                self.compare_text(figures, key, lines[name])
                self.seen.add("missing" if figures[key] is None else "partial" if key in figures.get("partial", [])
                              else "scaled" if key in figures.get("coverage", {}) else "measured")

    def test_csv_json_and_text_agree_through_faults(self):
        self.seen = set()
        for seed in range(8):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                text = chaos(seed, "-i=80", "-b", f"-csv={folder}/csv", f"-json={folder}/json",
                             stdout=subprocess.PIPE).stdout
                samples = [json.loads(line, parse_constant=self.fail)
                           for line in Path(folder, "json").read_text().splitlines()]
                rows, lines = harness.csv_samples(Path(folder, "csv").read_text()), text_rows(text)
                self.assertEqual((len(samples), len(rows), len(lines)), (80, 80, 80))
                for outputs in zip(samples, rows, lines):
                    self.compare(*outputs)
        self.assertEqual(self.seen, {"measured", "scaled", "partial", "missing"})


class Soak(unittest.TestCase):
    def test_memory_and_descriptors_stay_flat_through_faults(self):
        """`make soak` runs this with a million samples."""
        count = int(os.environ.get("SOAK_SAMPLES", 10000))
        report = chaos(3, f"-i={count}", "-all", "-b", "-csv=/dev/null", "-json=/dev/null",
                       stdout=subprocess.DEVNULL).stderr
        print(report)
        tenths = re.findall(r"samples (\d+) heap (\d+) handles (\d+) descriptors (\d+)", report)
        samples, heaps, handles, descriptors = zip(*[map(int, tenth) for tenth in tenths])
        self.assertEqual(samples[-1], count)
        self.assertEqual(len(set(descriptors)), 1)
        self.assertEqual(len(set(handles)), 1)
        # The allocator counts the blocks that it keeps for reuse. One block lost a sample would be far more.
        self.assertLess(heaps[-1] - heaps[0], 16384)


if __name__ == "__main__":
    unittest.main()
