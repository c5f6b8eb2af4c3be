"""On modelled servers, the library gives the program's temperatures and leaves its caller's state alone."""

import json
import math
import tempfile
import unittest
from pathlib import Path

from fleet import LIBS, tool
from harness import PCMTOP, SOURCE

JOB = f"""
cd $OUT; export LD_LIBRARY_PATH={LIBS}
./caller >default; ./caller all >all; {PCMTOP} 0.2 -i=1 -all -json=program
"""


class Caller(unittest.TestCase):
    def boot(self, machine):
        out = Path(self.enterContext(tempfile.TemporaryDirectory()))
        tool("cc", "-D_GNU_SOURCE", f"-I{SOURCE}/src", Path(__file__).with_name("caller.c"), "-o", out / "caller",
             f"-L{LIBS}", "-lpcmtop", "-lsensors", "-ldl")
        tool(SOURCE / "tests/testbed/run", machine, "--out", out, "--", "sh", "-ec", JOB)
        return out

    def check(self, machine):
        out = self.boot(machine)
        sample = json.loads((out / "program").read_text())
        self.assertTrue(all(socket["celsius"] > 0 for socket in sample["sockets"]))
        for metrics in "default", "all":
            seen = {name: [None if math.isnan(float(word)) else float(word) for word in words]
                    for name, *words in map(str.split, (out / metrics).read_text().splitlines())}
            with self.subTest(metrics, state="libsensors"):
                self.assertGreater(seen["chips_before"][0], 0)
                self.assertEqual(seen["chips_after"], seen["chips_before"])
            with self.subTest(metrics, state="locale"):
                self.assertEqual(seen["locale_calls"], [0])
            with self.subTest(metrics, state="time zone"):
                self.assertEqual(seen["zone_offset"], [3 * 3600])
            for places, key in ("sockets", "celsius"), ("cpus", "celsius"), ("cpus", "headroom_celsius"):
                self.assertEqual(seen[f"{places}_{key}"], [place.get(key) for place in sample[places]], key)

    def test_coretemp(self):
        self.check("skylake")

    def test_k10temp(self):
        self.check("zen4")


if __name__ == "__main__":
    unittest.main()
