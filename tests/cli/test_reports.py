"""-doctor, -list, -selftest and -help."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, SOURCE, json_samples, output, run
from processors import intel, state

# sysfs trees of real machines, which belong to other projects. See docs/architecture.md.
DUMPS = Path(os.environ.get("PCMTOP_DUMPS", SOURCE.parent / "shared/dumps"))
TOPOLOGIES = {
    "memorysidecaches.tar.bz2": (2, 40, 80),
    "x86_64-epyc_7451.tar.gz": (2, 48, 96),
    "x86_64-64cpu.tar.gz": (4, 32, 64),
    "20em64t-hybrid-1p6c2t+2ca4co1t.tar.bz2": (1, 14, 20),
    "128arm-2pa2n8cluster4co.tar.bz2": (2, 128, 128),
    "arm-A510-A710-A715-X3.tar.gz": (1, 8, 8),
}


def flat(*words, **more):
    return " ".join(output(*words, **more).split())


def doctor_on(archive):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "xf", archive, "-C", folder, "--strip-components=1"], check=True)
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
        return flat("-doctor", f"-sysroot={folder}", machine=None)


class Doctor(unittest.TestCase):
    def test_it_has_a_line_for_each_capability_and_keys_on_request(self):
        report = output("-doctor", machine="1x1x1x1")
        self.assertIn("1 socket, 1 core, 1 CPU\n", report)
        self.assertRegex(report, r"\nIPC +measured\n")
        self.assertRegex(report, r"\nMemory bandwidth +measured\n")
        self.assertNotIn("read_bytes_per_s", report)
        self.assertLess(len(output("-doctor", machine="1x2x1x0,bare").splitlines()), 40)
        self.assertRegex(output("-doctor", "-all"), r"\nread_bytes_per_s +measured\n")

    def test_each_obstacle_has_its_cause_and_fix(self):
        for machine, pattern in {
            "1x2x1x0,bare": "IPC missing: the hypervisor hides .* Fix Turn on",
            "1x2x1x0,virtual": "IPC measured .* Memory bandwidth missing: the hypervisor hides .* bare-metal",
            "2x2x2x2,denied": "tasks denied to this user .* IPC missing: access .*paranoid is 2; .*CAP_PERFMON",
            "1x2x1x0,bare,denied": "tasks denied to this user .* Fix .*paranoid is 2",
            "2x2x2x0": "Memory bandwidth missing: the kernel had no PMU .* Fix modprobe -a intel_uncore",
            "2x2x2x2,unknown": "unknown model.* Cycle loss to L3 missing: pcmtop has no event table",
            "2x2x2x2,nehalem": "Cycle loss to L3 estimated",
            "2x2x2x2,watchdog,held": "IPC missing: another program holds the counters .* Fix Stop the program",
        }.items():
            self.assertRegex(flat("-doctor", machine=machine), pattern)

    def test_events_that_count_nothing_are_not_called_measured(self):
        processor = intel(0x55, {"cycles": 3e9, "instructions": 3e9}).pmu("uncore_imc_0")
        states = processor.doctor()["metrics"]
        self.assertEqual([states[key] for key in ("ipc", "l3_loss", "l3_misses_per_s", "read_bytes_per_s", "page_hit")],
                         ["measured", "silent", "silent", "silent", "silent"])

    def test_json_has_the_state_that_a_run_gives_each_metric(self):
        for machine, virtual in ("2x2x2x2,watchdog", False), ("1x2x1x0,virtual", True), ("2x2x1x2,nehalem", False):
            report = json.loads(output("-doctor", "-json", machine=machine))
            self.assertIs(report["virtual"], virtual)
            (sample,) = json_samples(0.1, "-i=1", "-all", machine=machine)
            self.assertGreater(len(report["metrics"]), 60)
            for key in report["metrics"].keys() & sample["system"].keys():
                wanted = state(sample, key).replace("idle", "measured")
                self.assertEqual(report["metrics"][key], wanted, (machine, key))

    def test_a_folder_that_is_no_saved_tree_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            for path, cause in (folder, f"{folder} should be a saved tree"), (f"{folder}/absent", "absent"):
                result = run("-doctor", f"-sysroot={path}")
                self.assertEqual(result.returncode, 1)
                self.assertIn(cause, result.stderr)

    @unittest.skipUnless(DUMPS.is_dir(), "needs the dumps")
    def test_real_topologies(self):
        for name, counts in TOPOLOGIES.items():
            self.assertRegex(doctor_on(DUMPS / "topology" / name), "%d sockets?, %d cores, %d CPUs" % counts, name)

    @unittest.skipUnless(DUMPS.is_dir(), "needs the dumps")
    def test_a_real_broadwell_has_its_controllers(self):
        report = doctor_on(DUMPS / "pmu/broadwell-ep-2s.tar.gz")
        self.assertIn("2 sockets, 20 cores, 40 CPUs", report)
        self.assertIn("socket 1: 5 controllers or channels (uncore_imc)", report)
        self.assertRegex(report, "Cycle loss to L3 estimated .* Memory bandwidth measured")


class List(unittest.TestCase):
    def test_a_metric_has_its_formula_events_and_caveat(self):
        listing = flat("-list=L3_HIT")
        self.assertIn("Formula MEM_LOAD_RETIRED.L3_HIT / (MEM_LOAD_RETIRED.L3_HIT + MEM_LOAD_RETIRED.L3_MISS)", listing)
        self.assertIn("MEM_LOAD_RETIRED.L3_MISS = cpu/config=0x20d1/ Caveat Demand loads only", listing)

    def test_the_same_metric_reads_otherwise_on_another_processor(self):
        listing = flat("-list=l3_loss", machine="1x2x1x1,nehalem")
        self.assertIn("Estimate 180 * MEM_LOAD_RETIRED.LLC_MISS * min(1,", listing)

    def test_patterns_find_aliases(self):
        self.assertIn("uncore_imc/cas_count_read/ event=0x04,umask=0x03", flat("-list=*imc*READ/"))
        self.assertEqual(run("-list=nothing-is-called-this").returncode, 2)


class Selftest(unittest.TestCase):
    def test_counters_that_ignore_the_work_are_a_mismatch(self):
        result = run("-selftest", machine="1x1x1x1")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"Pointer chase: L3 misses +\d+ +2000000 .*MISMATCH")

    def test_with_nothing_to_check_it_does_not_pass(self):
        result = run("-selftest", machine="1x1x1x0,bare")
        self.assertEqual(result.returncode, 1)
        self.assertIn("nothing could be checked", result.stderr)


class Help(unittest.TestCase):
    def test_the_manual_has_every_option(self):
        manual = (SOURCE / "man/pcmtop.1").read_text().replace("\\-", "-")
        options = re.findall(r"(?<![\w-])-[a-z]+", output("-help"))
        self.assertGreater(len(options), 20)
        for option in options:
            self.assertRegex(manual, rf"(?<![\w-]){option}\b")

    def test_the_generated_docs_follow_the_tables(self):
        command = [SOURCE / "docs/generate/update-docs", BUILD / "docs/generate/tables", SOURCE, "--check"]
        subprocess.run(command, check=True)

    def test_a_failed_write_is_a_failure(self):
        with open("/dev/full", "w") as full:
            self.assertEqual(run("-help", stdout=full).returncode, 1)


if __name__ == "__main__":
    unittest.main()
