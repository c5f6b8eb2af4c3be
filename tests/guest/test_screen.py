"""The default screen on modelled servers, with the NMI watchdog on. One boot a machine."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PCMTOP, SOURCE

MACHINES = ("skylake", "icelake", "sapphire", "granite", "alderlake", "zen3", "zen4", "cloud")
JOB = f"""
cp {PCMTOP} /run/bin/pcmtop; cp $TRUTH $OUT/truth; mkdir /run/logs; cd /run/logs
tmux -f /dev/null new -d -x 80 -y 24 \\
    'trap : INT; stty -g >before; pcmtop 0.5; status=$?; stty -g >after; echo $status >end'
until tmux capture-pane -p | grep -q 'own CPU'; do sleep 0.2; done
grep refused /proc/modelpmu >early; sleep 2; grep refused /proc/modelpmu >late
tmux capture-pane -p >screen; tmux send-keys C-c
until [ -s end ]; do sleep 0.1; done
cat /proc/modelpmu >model; cp * $OUT
"""


class Screen(unittest.TestCase):
    def check(self, files):
        self.assertEqual(files["early"], files["late"], "core counters were multiplexed")
        self.assertEqual((files["end"], files["after"]), ("0\n", files["before"]))
        self.assertIn("open 0", files["model"])
        truth = json.loads(files["truth"])
        rows = re.findall(r"^CPU +(\d+).*% +\S+ +(\d\.\d\d) ", files["screen"], re.M)
        self.assertEqual(len(rows), len(truth["cpus"]), files["screen"])
        for cpu, ipc in rows:
            self.assertAlmostEqual(float(ipc), truth["cpus"][int(cpu)]["ipc"], delta=0.02)

    def test_it_shows_the_truth_without_multiplexing_and_ctrl_c_leaves_nothing(self):
        for machine in MACHINES:
            with self.subTest(machine), tempfile.TemporaryDirectory() as out:
                boot = [SOURCE / "tests/testbed/run", machine, "--out", out]
                subprocess.run([*boot, "--", "bash", "-c", JOB], check=True)
                self.check({path.name: path.read_text(errors="replace") for path in Path(out).iterdir()})


if __name__ == "__main__":
    unittest.main()
