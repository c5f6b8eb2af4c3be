"""pcm's and pcm-memory's CSV, on scripted machines whose figures are in support/scripted_host.h."""

import csv
import itertools
import os
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import SCRIPTED, command, csv_samples, output, run

BASIC = "EXEC IPC FREQ AFREQ CFREQ L3MISS L2MISS L3HIT L2HIT L3MPI L2MPI".split()
TAIL = "INST ACYC TIME(ticks) PhysIPC PhysIPC% INSTnom INSTnom%".split()
CORE_STATES, PACKAGE_STATES = ["C0res%", "C1res%", "C6res%"], ["C0res%", "C2res%", "C6res%"]
OURS = {"L3CLK", "L2CLK", "TRAFFIC", "DEGC", "COVERAGE", "PARTIAL"}


def header(text):
    return list(zip(*itertools.islice(csv.reader(text.splitlines()), 2)))


def columns(group, names):
    return [(group, name) for name in names]


def sample(*words, **more):
    return csv_samples(output("0.2", "-i=1", "-csv", *words, **more))[0]


def seconds(row):
    return float(row["System", "TIME(ticks)"]) / 2000


class Pcm(unittest.TestCase):
    def assert_figure(self, cell, wanted):
        self.assertAlmostEqual(float(cell), wanted, delta=0.002 * wanted)

    def test_the_columns_are_pcms_in_its_order_and_then_ours(self):
        wanted = columns(
            "System", ["Date", "Time", *BASIC, "READ", "WRITE", "LOCAL", *TAIL, "TotalUPIin", "UPItoMC", "TotalUPIout"]
        )
        wanted += columns("System Core C-States", CORE_STATES) + columns("System Pack C-States", PACKAGE_STATES)
        wanted += columns("System", ["Proc Energy (Joules)", "DRAM Energy (Joules)", "UncFREQ (Ghz)"])
        for s in 0, 1:
            wanted += columns(f"Socket {s}", [*BASIC, "READ", "WRITE", "LOCAL", "TEMP", *TAIL])
        for kind, s, unit in itertools.product(("dataIn", "trafficOut"), (0, 1), ("", " (percent)")):
            wanted += columns(f"SKT{s}{kind}{unit}", ["UPI0", "UPI1"])
        for s in 0, 1:
            wanted += columns(f"SKT{s} Core C-State", CORE_STATES) + columns(f"SKT{s} Package C-State", PACKAGE_STATES)
        for group in "Proc Energy (Joules)", "DRAM Energy (Joules)", "UncFREQ (Ghz)":
            wanted += columns(group, ["SKT0", "SKT1"])
        wanted += columns("Core7 (Socket 1)", [*BASIC, *CORE_STATES, "TEMP", *TAIL])
        got = header(output("0.01", "-i=1", "-csv", "-yc", "7"))
        self.assertEqual(got[:len(wanted)], wanted)
        self.assertEqual({name for _, name in got[len(wanted):-1]}, OURS)
        self.assertEqual(got[-1], ("", ""), "every row ends in a comma")

    def test_figures_are_amounts_per_interval_in_pcms_units(self):
        row = sample()
        cpu = {name: cell for (group, name), cell in row.items() if group == "Core2 (Socket 0)"}
        # Three quarters busy at 3 GHz, with an IPC of 1.5.
        for name, wanted in {
            "IPC": 1.5,
            "FREQ": 1.125,
            "EXEC": 1.6875,
            "AFREQ": 1.5,
            "CFREQ": 3,
            "L3HIT": 0.75,
            "L2HIT": 0.8,
            "L3MPI": 0.001,
            "L2MPI": 0.004,
            "C0res%": 75,
            "C1res%": 25,
            "PhysIPC": 3,
            "PhysIPC%": 75,
            "INSTnom": 3.375,
            "L3CLK": 0.15,
            "L2CLK": 0.1,
            "TEMP": 59,
            "DEGC": 41,
            "COVERAGE": 0.5,
        }.items():
            self.assert_figure(cpu[name], wanted)
        for name, per_second in {"INST": 3375, "ACYC": 2250, "L3MISS": 3.375, "L2MISS": 13.5}.items():
            self.assert_figure(cpu[name], per_second * seconds(row))
        for key, per_second in {
            ("Socket 1", "READ"): 3,
            ("System", "WRITE"): 3,
            ("System", "TRAFFIC"): 9,
            ("Proc Energy (Joules)", "SKT1"): 100,
            ("System", "DRAM Energy (Joules)"): 40,
            ("SKT0dataIn", "UPI1"): 640,
            ("System", "TotalUPIout"): 4 * 640 * 4 / 3,
        }.items():
            self.assert_figure(row[key], per_second * seconds(row))
        self.assert_figure(row["System", "LOCAL"], 80)
        self.assert_figure(row["System", "UPItoMC"], 4 * 0.64 / 9)
        self.assert_figure(row["SKT1 Package C-State", "C0res%"], 90)
        self.assertEqual(row["SKT0dataIn (percent)", "UPI0"], "2.748%")

    def test_a_reader_that_sums_the_read_columns_gets_the_total(self):
        row = sample("-nc", "-nsys", "-all", "-e", "uncore_imc/event=4,umask=3,name=MY_READS/")
        total = sum(float(cell) for (_, name), cell in row.items() if "READ" in name)
        self.assert_figure(total, 6 * float(row["Socket 0", "TIME(ticks)"]) / 2000)
        self.assertIn(("Socket 0", "my_reads"), row)

    def test_our_names_hold_nothing_that_scripts_search_for(self):
        usual = header(output("0.01", "-i=1", "-csv"))
        added = [name for group, name in header(output("0.01", "-i=1", "-csv", "-all")) if (group, name) not in usual]
        self.assertIn("page_hit", added)
        for name, part in itertools.product(
            [*added, *OURS], ["READ", "WRITE", "IPC", "MISS", "HIT", "TEMP", "FREQ", "Energy"]
        ):
            self.assertNotIn(part, name)

    def test_header_and_rows_have_equal_cells_for_every_mix_of_flags(self):
        machines = [
            "1x1x1x1",
            "2x2x2x2,watchdog,offline",
            "4x3x1x0",
            "1x4x2x0,virtual",
            "1x2x1x0,bare",
            "2x2x2x2,unknown",
        ]
        flags = [["-nc"], ["-ns"], ["-nsys"], ["-yc", "0"], ["-all"], ["-memory"]]
        mixes = [sum(mix, []) for size in range(len(flags) + 1) for mix in itertools.combinations(flags, size)]

        def check(case):
            machine, mix = case
            result = run("1ms", "-i=2", "-csv", *mix, machine=machine)
            if "-memory" in mix and machine.split(",")[0].endswith("x0"):
                return self.assertIn("cannot measure", result.stderr)
            self.assertEqual(len(csv_samples(result.stdout)), 2, case)
            self.assertEqual(len(set(header(result.stdout))), len(header(result.stdout)), f"a column repeats: {case}")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(check, itertools.product(machines, mixes)))

    def test_an_offline_cpu_keeps_its_columns_and_has_empty_cells(self):
        row = sample(machine="2x2x2x2,offline")
        self.assertEqual(row["Core1 (Socket 0)", "IPC"], "")
        self.assertEqual(row["System", "PARTIAL"], "0")

    def test_estimates_are_named_so(self):
        row = sample(machine="2x2x2x2,nehalem")
        self.assertNotIn(("System", "L3CLK"), row)
        # 180 cycles for each of 1 miss in 1,000 instructions, at an IPC of 0.5
        self.assert_figure(row["Core0 (Socket 0)", "L3CLK(est)"], 0.09)

    def test_show_keeps_only_those_figures_and_the_interval(self):
        self.assertEqual(
            [name for _, name in sample("-show=ipc,page_hit", "-nc", "-ns")],
            ["Date", "Time", "IPC", "TIME(ticks)", "page_hit", "COVERAGE", "PARTIAL", ""],
        )

    def test_a_named_column_stays_when_the_machine_lacks_it(self):
        words = "-show=ipc,c6,page_hit,read_bytes_per_s,package_watts", "-silent"
        full, lacking = sample(*words, machine="1x2x1x2"), sample(*words, machine="1x2x1x0,virtual")
        self.assertEqual(list(lacking), list(full))
        for column in ("System Core C-States", "C6res%"), ("Socket 0", "READ"), ("System", "page_hit"):
            self.assertEqual(lacking[column], "")
            self.assertNotEqual(full[column], "")
        self.assertEqual(sample("-memory", "-show=ipc,read_bytes_per_s", machine="1x2x1x0")["System", "Read"], "")
        self.assertEqual(sample("-show=ipc,cpu_share")["System", "CPUS"], "")

    def test_a_named_column_stays_when_its_places_are_hidden(self):
        row = sample("-show=link_in_share", "-nc", "-ns")
        self.assert_figure(row["System", "link_in_share"], 0.02748)
        self.assertEqual(row["System", "COVERAGE"], "1")

    def test_without_counters_it_logs_the_busy_share_and_says_why(self):
        result = run("0.2", "-i=1", "-csv", machine="1x2x1x0,bare")
        self.assertEqual(result.returncode, 0)
        self.assertIn("IPC is missing: this virtual machine has no hardware counters", result.stderr)
        names = {name for _, name in csv_samples(result.stdout)[0]}
        self.assertIn("C0res%", names)
        self.assertFalse(names & {"IPC", "READ", "L3CLK"})

    def test_the_typical_calls_work(self):
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "log.csv")
            for words, wanted, unwanted in (
                (f"0.01 -silent -r -nc -nsys -csv={log} -i=1", ("Socket 1", "READ"), ("System", "IPC")),
                (f"-silent -nsys -yc 3 -csv={log} -i=1", ("Core3 (Socket 0)", "IPC"), ("Core2 (Socket 0)", "IPC")),
                (f"-r 0.5 -nc -ns -csv={log} -- true", ("System", "READ"), ("SKT0dataIn", "UPI0")),
            ):
                self.assertEqual(output(*words.split()), "")
                (row,) = csv_samples(log.read_text())
                self.assertIn(wanted, row)
                self.assertNotIn(unwanted, row)


class PcmMemory(unittest.TestCase):
    def test_the_layout_is_pcm_memorys(self):
        text = output("0.1", "-i=1", "-csv", "-memory")
        socket = [
            "Ch0Read",
            "Ch0Write",
            "Ch1Read",
            "Ch1Write",
            "Mem Read (MB/s)",
            "Mem Write (MB/s)",
            "P. Write (T/s)",
            "Memory (MB/s)",
        ]
        wanted = columns("", ["Date", "Time"]) + columns("SKT0", socket) + columns("SKT1", socket)
        wanted += columns("System", ["Read", "Write", "Memory"])
        self.assertEqual(header(text)[:len(wanted)], wanted)
        self.assertFalse(any(line.endswith(",") for line in text.splitlines()))
        (row,) = csv_samples(text)
        self.assertEqual(
            (row["SKT1", "Ch1Read"], row["SKT1", "Ch0Write"], row["System", "Memory"]),
            (" 2000.00", "  500.00", "   9000.00"),
        )
        self.assertAlmostEqual(int(row["SKT0", "P. Write (T/s)"]), 3e9 / 64 / 100, delta=50)

    def test_a_link_under_the_old_name_is_enough(self):
        with tempfile.TemporaryDirectory() as folder:
            link = Path(folder, "pcm-memory")
            os.symlink(SCRIPTED, link)
            call = command(["0.01", "-silent", "-nc", "-csv", "-i=1"])
            names = [name for _, name in header(run_as(link, call))]
        self.assertIn("Mem Read (MB/s)", names)
        self.assertNotIn("Ch0Read", names)


def run_as(program, call):
    return subprocess.run(
        [program, *call["args"][1:]], env=call["env"], capture_output=True, text=True, check=True
    ).stdout


if __name__ == "__main__":
    unittest.main()
