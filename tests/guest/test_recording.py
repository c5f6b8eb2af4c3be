"""Recordings made under a real kernel, through faults, replay here as they were logged there."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PCMTOP, SOURCE, output

SCRIPT = """
set -e
cd "$OUT"
samples=4
log() {
    name=$1; shift
    "$PCMTOP" 0.3 -i=$samples -record=$name.pcmtop -csv=$name.csv -json=$name.json -b "$@" >$name.text
}
taskset -c 1 sh -c 'while :; do :; done' & busy=$!
mkdir /sys/fs/cgroup/busy && echo $busy >/sys/fs/cgroup/busy/cgroup.procs
log tasks -tasks
log process -pid $busy
log cgroup -cgroup=/busy
log some -cpus=0-1 -e cpu-cycles:k -e power/energy-pkg/
kill $busy
samples=8
log hotplug -all & logger=$!
until [ -s hotplug.json ]; do sleep 0.05; done
echo 0 >/sys/devices/system/cpu/cpu4/online; sleep 0.5; echo 1 >/sys/devices/system/cpu/cpu4/online
wait $logger
"""

SCREEN = """
set -e
cd "$OUT"
patiently() { for try in $(seq 400); do "$@" && return; sleep 0.3; done; echo "gave up on $*" >&2; exit 1; }
shows() { tmux capture-pane -p | grep -q "$1"; }
cp /bin/sh /tmp/secret
/tmp/secret -c 'while :; do :; done' >/dev/null 2>&1 &
tmux new -d -x 120 -y 40 "$PCMTOP 0.3 -record=screen.pcmtop; touch ended"
patiently shows System
tmux send-keys 4
patiently shows secret
tmux send-keys q
patiently test -e ended
"""


class Replay(unittest.TestCase):
    def check(self, machine):
        with tempfile.TemporaryDirectory() as name:
            subprocess.run([SOURCE / "tests/testbed/run", machine, f"--out={name}", "--",
                            "env", f"PCMTOP={PCMTOP}", "sh", "-c", SCRIPT], check=True)
            for run in ("tasks", "process", "cgroup", "some", "hotplug"):
                stem = Path(name) / run
                logs = [f"-csv={stem}.csv2", f"-json={stem}.json2", "-b", *["-tasks"] * (run == "tasks")]
                Path(f"{stem}.text2").write_text(output(f"-replay={stem}.pcmtop", *logs, machine=None))
                for form in ("csv", "json", "text"):
                    with self.subTest(run=run, form=form):
                        self.assertEqual(Path(f"{stem}.{form}2").read_text(), Path(f"{stem}.{form}").read_text())
            self.assertIn('"offline"', (Path(name) / "hotplug.json").read_text())
            self.assertIn('"name":"sh"', (Path(name) / "tasks.json").read_text())

    def test_the_tasks_view_stores_no_names(self):
        with tempfile.TemporaryDirectory() as name:
            subprocess.run([SOURCE / "tests/testbed/run", "skylake", f"--out={name}", "--",
                            "env", f"PCMTOP={PCMTOP}", "sh", "-c", SCREEN], check=True)
            log = output(f"-replay={name}/screen.pcmtop", "-json", "-tasks", machine=None)
        self.assertIn('"ipc"', log)
        self.assertEqual(log.count('"tasks"'), 0)

    def test_two_sockets(self):
        self.check("skylake")

    def test_two_core_types(self):
        self.check("alderlake")


if __name__ == "__main__":
    unittest.main()
