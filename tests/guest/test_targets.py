"""Targets that are hard to count, and every kind of target in a guest that hides events, under a real kernel."""

import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PCMTOP = Path(os.environ.get("BUILD", "build")).resolve() / "pcmtop"
FORKER_STARTS, RELAY_STARTS = 12, 4
FIGURES = "ipc", "l2_loss", "l3_loss", "l2_hit", "l3_hit", "retiring", "frontend", "bad_spec", "backend"

PRELUDE = f"""
cp {PCMTOP} $OUT/hard_target /run/bin; cp $TRUTH $OUT/truth; mkdir /run/logs; cd /run/logs
try() {{ local name=$1; shift; "$@" >$name.out 2>$name.err; echo $? >$name.status; }}
threads() {{ until [ $(ls /proc/$1/task | wc -l) -ge $2 ]; do sleep 0.1; done; }}
"""

HARD = f"""
hard_target relay 600 500 & target=$!; threads $target 502
for run in $(seq {RELAY_STARTS}); do try relay$run pcmtop 0.5 -i=2 -pid $target -json; done; kill $target
hard_target forks 600 & target=$!; sleep 1
for run in $(seq {FORKER_STARTS}); do try forks$run pcmtop 0.3 -i=2 -pid $target -json; done; kill $target
hard_target parent 600 & target=$!
until [ -n "$(cat /proc/$target/task/$target/children)" ]; do sleep 0.1; done
try parent pcmtop 1 -i=1 -pid $target -json; kill $(cat /proc/$target/task/$target/children)

sysctl -q kernel.perf_event_paranoid=2
mkdir /run/privileged; mount -t tmpfs -o suid tmpfs /run/privileged
user='setpriv --reuid=65534 --regid=65534 --clear-groups'
for mode in u g; do
    cp /run/bin/hard_target /run/privileged/$mode; chmod $mode+s /run/privileged/$mode
    try set$mode $user pcmtop -json -attach -- /run/privileged/$mode spin 1
done
try child $user pcmtop 0.5 -json -attach -- /run/privileged/u parent 2
try half $user pcmtop -csv -attach -- sh -c 'hard_target spin 1; /run/privileged/u spin 1'
try loop $user pcmtop -json -attach -- bash -c 'for i in $(seq 300); do x=$(echo a); done'
try plain $user pcmtop -json -attach -- hard_target spin 1

: >smt; echo off >/sys/devices/system/cpu/smt/control
pcmtop 0.3 -csv=smt & monitor=$!
rows() {{ until [ $(wc -l <smt) -ge $1 ]; do sleep 0.1; done; }}
rows 4; echo on >/sys/devices/system/cpu/smt/control; rows $(($(wc -l <smt) + 3)); kill $monitor; wait $monitor
"""

EACH_TARGET = """
taskset -c 1 hard_target spin 600 & target=$!
mkdir /sys/fs/cgroup/busy; echo $target >/sys/fs/cgroup/busy/cgroup.procs; sleep 0.3
try pid pcmtop 1 -i=1 -all -json -pid $target
try cgroup pcmtop 1 -i=2 -all -json -cgroup=/busy
try tasks taskset -c 0 pcmtop 1 -i=1 -json -tasks
kill $target
try attach taskset -c 1 pcmtop -all -json -attach -- hard_target spin 1
"""


@functools.cache
def boot(machine, job):
    with tempfile.TemporaryDirectory() as out:
        program = Path(out, "hard_target")
        subprocess.run(["cc", "-O1", "-pthread", Path(__file__).with_name("hard_target.c"), "-o", program], check=True)
        script = f"{PRELUDE}{job}cp * $OUT"
        subprocess.run([SOURCE / "tests/testbed/run", machine, "--out", out, "--timeout", "800",
                        "--", "bash", "-c", script], check=True, timeout=900)
        return {path.name: path.read_text() for path in Path(out).iterdir() if path != program}


def samples(files, name):
    assert files[f"{name}.status"].strip() == "0", files[f"{name}.err"]
    return [json.loads(line) for line in files[f"{name}.out"].splitlines()]


def is_marked(place, key):
    return place[key] is None or key in (*place.get("partial", ()), *place.get("estimated", ()))


class HardTargets(unittest.TestCase):
    def setUp(self):
        self.files = boot("skylake", HARD)

    def test_a_process_whose_threads_come_and_go_has_its_cpu_time_or_a_mark(self):
        systems = [s["system"] for run in range(RELAY_STARTS) for s in samples(self.files, f"relay{run + 1}")]
        unmarked = [system["cpu_share"] for system in systems if not is_marked(system, "cpu_share")]
        self.assertTrue(unmarked)
        for share in unmarked:
            self.assertTrue(0.5 < share < 1.5, unmarked)

    def test_no_start_on_a_process_that_forks_stays_unreadable(self):
        for run in range(FORKER_STARTS):
            shares = [sample["system"]["cpu_share"] for sample in samples(self.files, f"forks{run + 1}")]
            self.assertTrue(any(shares), (run, shares))

    def test_a_child_that_exists_already_is_counted(self):
        (sample,) = samples(self.files, "parent")
        self.assertFalse(is_marked(sample["system"], "cpu_share"))
        self.assertAlmostEqual(sample["system"]["cpu_share"], 1, delta=0.3)

    def test_a_set_uid_or_set_gid_program_is_not_called_idle(self):
        for name in "setu", "setg", "child":
            system = samples(self.files, name)[1 if name == "child" else 0]["system"]
            self.assertTrue(is_marked(system, "cpu_share") and is_marked(system, "ipc"), (name, system))
            self.assertIn("set-uid", self.files[f"{name}.err"])

    def test_csv_marks_a_command_that_is_counted_in_part(self):
        _, names, row = (line.split(",") for line in self.files["half.out"].splitlines())
        self.assertEqual(row[names.index("PARTIAL")], "1")
        self.assertAlmostEqual(float(row[names.index("COVERAGE")]), 0.5, delta=0.25)

    def test_an_ordinary_command_has_no_mark(self):
        for name in "plain", "loop":
            (sample,) = samples(self.files, name)
            self.assertFalse(is_marked(sample["system"], "cpu_share"), (name, sample["system"]))
            self.assertNotIn("set-uid", self.files[f"{name}.err"])

    def test_ipc_for_each_core_is_left_out_once_smt_is_switched(self):
        _, names, first, *_, last = (line.split(",") for line in self.files["smt"].splitlines())
        self.assertEqual(first[names.index("PhysIPC")], first[names.index("IPC")])
        self.assertEqual(last[names.index("PhysIPC")], "")


class HiddenEvents(unittest.TestCase):
    def test_no_target_has_an_unmarked_wrong_figure(self):
        for machine in "cloud-filtered", "cloud-arch":
            files = boot(machine, EACH_TARGET)
            truth = json.loads(files["truth"])["cpus"][1]
            places = {name: samples(files, name)[-1]["system"] for name in ("pid", "cgroup", "attach")}
            tasks = samples(files, "tasks")[0]["tasks"]
            places["tasks"] = next(task for task in tasks if task["name"] == "hard_target")
            for name, place in places.items():
                self.assertFalse(is_marked(place, "ipc"))
                self.assertEqual(place["l3_loss"] is None, machine == "cloud-arch")
                for key in FIGURES:
                    if key in place and not is_marked(place, key):
                        self.assertAlmostEqual(place[key], truth[key], delta=0.02, msg=(machine, name, key))


if __name__ == "__main__":
    unittest.main()
