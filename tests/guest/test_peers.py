"""On the modelled Skylake server, pcmtop beside Intel's pcm and pcm-memory, and perf."""

import json
import statistics
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PCMTOP, SOURCE, csv_samples

JOB = f"""
cd $OUT
intel pcm 1 -i=5 -csv=pcm.csv 2>/dev/null
{PCMTOP} 1 -i=3 -csv=ours.csv
intel pcm-memory 1 -i=5 -csv=pcm-memory.csv 2>/dev/null
{PCMTOP} 1 -i=3 -memory -csv=ours-memory.csv
perf stat -a -x, -o perf.csv -e r24d1 sleep 1
{PCMTOP} 1 -i=1 -json=named.json -e MEM_LOAD_RETIRED:L3_HIT:L3_MISS
{PCMTOP} -selftest >selftest || echo "status $?" >>selftest
"""
AMOUNTS = ("L3MISS", "L2MISS", "READ", "WRITE", "INST", "ACYC", "TotalUPIin", "TotalUPIout")
# pcm reads these from registers, which the model does not have. Its C1 is what their zeros leave.
UNFED = ("LOCAL", "TEMP", "C1res%", "C2res%", "C6res%", "Energy", "Pack")


class Peers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.out = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        boot = [SOURCE / "tests/testbed/run", "skylake", "--no-watchdog", "--out", cls.out, "--timeout", "900"]
        subprocess.run([*boot, "--", "sh", "-ec", JOB], check=True)

    def rows(self, name):
        return [{key: cell.strip() for key, cell in row.items()} for row in csv_samples((self.out / name).read_text())]

    def assert_agree(self, key, theirs, ours, digits):
        """Each of our rows must agree. pcm times a whole sample with one clock, so a pause of the emulator spoils
        one of its rows, and the median stands for them."""
        self.assertEqual((len(theirs), len(ours)), (5, 3), key)
        median = statistics.median(theirs)
        for value in ours:
            self.assertAlmostEqual(value, median, delta=0.03 * median + digits,
                                   msg=f"{key}: pcm {theirs}, pcmtop {ours}")

    def test_every_column_of_pcms_is_ours_too_and_agrees(self):
        theirs, ours = self.rows("pcm.csv"), self.rows("ours.csv")
        self.assertEqual([key for key in ours[0] if key in theirs[0]], list(theirs[0]), "names and order")
        compared = 0
        for group, name in theirs[0]:
            if name in ("Date", "Time", "TIME(ticks)", "") or any(word in group + name for word in UNFED):
                continue
            is_amount = name in AMOUNTS or group.endswith(("dataIn", "trafficOut"))

            def values(rows):
                return [
                    float(row[group, name].rstrip("%"))
                    * (2000 / float(row["System", "TIME(ticks)"]) if is_amount else 1)
                    for row in rows
                ]

            digits = 1 if "percent" in group else 0.00005 if "MPI" in name else 0.005
            self.assert_agree((group, name), values(theirs), values(ours), digits)
            compared += 1
        self.assertGreater(compared, 200)

    def test_every_column_of_pcm_memorys_is_ours_too_and_agrees(self):
        theirs, ours = self.rows("pcm-memory.csv"), self.rows("ours-memory.csv")
        self.assertEqual(list(ours[0])[:len(theirs[0])], list(theirs[0]))
        self.assertEqual((theirs[0]["SKT1", "Ch4Read"], ours[0]["SKT1", "Ch4Read"]), ("", ""))
        filled = [key for key in list(theirs[0])[2:] if theirs[0][key]]
        self.assertGreater(len(filled), 20)
        for key in filled:
            self.assert_agree(key, [float(row[key]) for row in theirs], [float(row[key]) for row in ours], 0)

    def test_combined_masks_agree_with_perf_on_the_raw_code(self):
        count, _, _, enabled_ns = (self.out / "perf.csv").read_text().splitlines()[-1].split(",")[:4]
        sample = json.loads((self.out / "named.json").read_text())
        theirs = int(count) / (int(enabled_ns) / 1e9 / len(sample["cpus"]))
        self.assertAlmostEqual(sample["system"]["MEM_LOAD_RETIRED:L3_HIT:L3_MISS"], theirs, delta=0.03 * theirs)

    def test_the_selftest_notices_rates_that_ignore_the_work(self):
        self.assertRegex((self.out / "selftest").read_text(), r"(?s)MISMATCH.*status 1")


if __name__ == "__main__":
    unittest.main()
