"""Faults on the testbed's Skylake, where the kernel's own conduct matters. Two boots."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PCMTOP = Path(os.environ.get("BUILD", "build")).resolve() / "pcmtop"
KEYS = ("ipc", "l3_loss", "l2_loss", "util", "active_ghz", "instructions_per_s", "cycles_per_s", "read_bytes_per_s",
        "write_bytes_per_s", "package_watts", "dram_watts", "celsius")
ALL_CPUS, SOCKET_1 = set(range(8)), {4, 5, 6, 7}
ENDED_BY_SIGNAL = ("log", "copy", "lone", "cpuset", "late", "cgroup")  # so their last sample may be very short

PRELUDE = f"""
cp {PCMTOP} /run/bin/pcmtop; cp $TRUTH $OUT/truth; mkdir /run/logs; cd /run/logs
rows() {{ wc -l <log; }}
wait_rows() {{ local end=$(($(rows) + $1)); until [ $(rows) -ge $end ]; do sleep 0.1; done; }}
wait_file() {{ until [ -s $1 ]; do sleep 0.1; done; }}
online() {{ local state=$1; shift; for cpu; do echo $state >/sys/devices/system/cpu/cpu$cpu/online; done; }}
open_events() {{ grep open /proc/modelpmu; }}
try() {{ local name=$1; shift; "$@" >$name.out 2>$name.err; echo $? >$name.status; }}
rival() {{ perf stat -a -e r2d1:D,r4d1:D,r10d1:D,r20d1:D -o /dev/null sh -c "$1"; }}
"""

ONE_RUN = """
mark() { echo $1 $(rows) >>marks; }
during() { mark $1; $2; wait_rows 3; $3; mark $1; wait_rows 4; }
start_rival() { rival 'echo >held; until [ -e go ]; do sleep 0.1; done' & other=$!; wait_file held; }
end_rival() { touch go; wait $other; }
start_copy() { pcmtop 0.5 -json=copy & other=$!; wait_file copy; }
end_copy() { kill $other; wait $other; }
pause() { kill -STOP $monitor; sleep 2; kill -CONT $monitor; }
bounce() { kill -STOP $monitor $lone; online 0 6 7; online 1 6 7; kill -CONT $monitor $lone; }
touch log; open_events >open.before
pcmtop 0.5 -json=log & monitor=$!
wait_rows 3
during cpu 'online 0 4' 'online 1 4'
during rival start_rival end_rival
during stop pause :
during copy start_copy end_copy
pcmtop 0.5 -show=instructions_per_s -json=lone & lone=$!; wait_file lone
during bounce bounce :
during socket 'online 0 4 5 6 7' 'online 1 7 6 5 4'
kill $monitor $lone; wait; open_events >open.after
"""

MANY_RUNS = """
once='pcmtop 0.3 -i=2 -json'
user='setpriv --reuid=65534 --regid=65534 --clear-groups'
perfmon="$user --inh-caps=+perfmon --ambient-caps=+perfmon"
for level in 3 2 1 0; do
    sysctl -q kernel.perf_event_paranoid=$level
    try user$level $user $once
    try perfmon$level $perfmon $once
done
sysctl -q kernel.perf_event_paranoid=2
try own $user pcmtop -attach -json -- sh -c 'seq 20000 >/dev/null'
try ambient $perfmon pcmtop -json=/dev/null -- grep ^Cap /proc/self/status
cp /run/bin/pcmtop /run/bin/capable
python3 -IS -c 'import os, struct  # as setcap cap_perfmon=ep does
os.setxattr("/run/bin/capable", "security.capability", struct.pack("<5I", 0x2000001, 0, 0, 1 << 6, 0))'
try file $user capable -json=/dev/null -- grep ^Cap /proc/self/status
try seccomp python3 -IS -c 'import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 298), (6, 0, 0, 0x50001), (6, 0, 0, 0x7fff0000)]  # perf_event_open: EPERM
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execvp(sys.argv[1], sys.argv[1:])' $once

try soft prlimit --nofile=16:4096 $once
try hard prlimit --nofile=32:32 $once

settings() { cat /proc/sys/kernel/nmi_watchdog /proc/sys/kernel/perf_event_paranoid; open_events; }
touch log; settings >settings.before
pcmtop 0.2 -csv=log & wait_rows 4; kill -9 $!; wait 2>/dev/null; settings >settings.after
try again $once

try held rival "$once"
try partly perf stat -a -e r2d1:D,r4d1:D -o /dev/null $once

cd /sys/fs/cgroup; echo +cpuset >cgroup.subtree_control; mkdir few; echo 4-5 >few/cpuset.cpus; cd /run/logs
: >log; sh -c 'echo $$ >/sys/fs/cgroup/few/cgroup.procs; exec pcmtop 0.3 -json=log' &
wait_rows 2; echo 5 >/sys/fs/cgroup/few/cpuset.cpus; wait_rows 2; kill $!; wait; cp log cpuset

: >log; online 0 3; pcmtop 0.3 -json=log & wait_rows 2; online 1 3; wait_rows 3; kill $!; wait; cp log late

mkdir /sys/fs/cgroup/busy; : >log
pcmtop 0.5 -cgroup=busy -show=cpu_share -json=log & monitor=$!
wait_rows 1; kill -STOP $monitor; online 0 2; online 1 2; kill -CONT $monitor
sh -c 'echo $$ >/sys/fs/cgroup/busy/cgroup.procs; exec taskset -c 2 sh -c "while :; do :; done"' &
wait_rows 6; kill $monitor; wait $monitor; kill $!; cp log cgroup
"""


def places(sample):
    """Each place's name, figures and CPUs."""
    yield "system", sample["system"], ALL_CPUS
    for socket in sample["sockets"]:
        yield f"socket {socket['socket']}", socket, SOCKET_1 if socket["socket"] else ALL_CPUS - SOCKET_1
    for cpu in sample["cpus"]:
        yield f"cpu {cpu['cpu']}", cpu, {cpu["cpu"]}


class Guest(unittest.TestCase):
    script = ""

    @classmethod
    def setUpClass(cls):
        cls.out = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.out / "job").write_text(f"{PRELUDE}{cls.script}cp /run/logs/* $OUT/\n")
        subprocess.run([SOURCE / "tests/testbed/run", "skylake", "--out", cls.out, "--timeout=600", "--",
                        "bash", "/run/out/job"], check=True)
        cls.truth = {name: figures for name, figures, _ in places(json.loads((cls.out / "truth").read_text()))}

    def text(self, name):
        return (self.out / name).read_text()

    def samples(self, name):
        lines = self.text(name).splitlines()
        return [json.loads(line) for line in (lines[:-1] if name in ENDED_BY_SIGNAL else lines)]

    def assert_right(self, sample, touched=frozenset(), keys=KEYS):
        """Places with a touched CPU may be partial or missing instead. Returns those that were."""
        gaps = set()
        for name, figures, cpus in places(sample):
            for key in keys & self.truth[name].keys():
                where = f"{key} of {name} at {sample['time']}: {figures}"
                if figures[key] is None or key in figures.get("partial", []):
                    self.assertTrue(cpus & touched, where)
                    gaps.add(name)
                else:
                    self.assertAlmostEqual(figures[key], self.truth[name][key], msg=where,
                                           delta=0.05 * self.truth[name][key])
        return gaps

    def assert_ran(self, name):
        self.assertEqual(self.text(f"{name}.status"), "0\n", self.text(f"{name}.err"))
        self.assert_right(self.samples(f"{name}.out")[-1])

    def assert_refused(self, name, *phrases):
        self.assertEqual((self.text(f"{name}.status"), self.text(f"{name}.out")), ("1\n", ""))
        for phrase in phrases:
            self.assertIn(phrase, self.text(f"{name}.err"))


class OneRun(Guest):
    script = ONE_RUN
    touches = {"cpu": {4}, "rival": ALL_CPUS, "stop": set(), "copy": set(), "bounce": {6, 7}, "socket": SOCKET_1}

    def span(self, fault):
        """The samples that a fault may touch: up to the one in which it ended, and one more."""
        first, last = (int(line.split()[1]) for line in self.text("marks").splitlines() if line.split()[0] == fault)
        return slice(first, last + 2)

    def during(self, fault):
        return self.samples("log")[self.span(fault)]

    def gaps(self, fault):
        return set().union(*(self.assert_right(sample, self.touches[fault]) for sample in self.during(fault)))

    def test_all_is_right_within_two_intervals_of_each_fault(self):
        samples = self.samples("log")
        touched = {number for fault in self.touches for number in range(len(samples))[self.span(fault)]}
        self.assertGreater(len(samples) - len(touched), len(self.touches))
        for number, sample in enumerate(samples):
            if number not in touched:
                self.assert_right(sample)

    def test_an_offline_cpu_is_a_gap_but_the_memory_that_it_read_is_not(self):
        self.assertEqual(self.gaps("cpu"), {"cpu 4", "socket 1", "system"})
        for sample in self.during("cpu"):
            self.assert_right(sample, keys=["read_bytes_per_s", "package_watts"])

    def test_a_pinned_rival_gives_missing_values_with_the_reason(self):
        self.gaps("rival")
        self.assertIn("taken", [sample["system"].get("missing", {}).get("ipc") for sample in self.during("rival")])

    def test_stop_and_continue_give_one_long_right_sample(self):
        self.gaps("stop")
        self.assertGreater(max(sample["interval_s"] for sample in self.during("stop")), 2)

    def test_two_copies_are_both_right(self):
        self.gaps("copy")
        self.assertTrue(any("ipc" in sample["system"].get("coverage", {}) for sample in self.during("copy")))
        for sample in self.samples("copy"):
            self.assert_right(sample)

    def test_hotplug_between_two_samples_is_noticed(self):
        self.assertEqual(self.gaps("bounce"), {"cpu 6", "cpu 7", "socket 1", "system"})
        lone, key = self.samples("lone"), "instructions_per_s"
        self.assertIn("restarted", [sample["cpus"][6].get("missing", {}).get(key) for sample in lone])
        for sample in lone:
            self.assert_right(sample, SOCKET_1, [key])
        self.assert_right(lone[-1], keys=[key])

    def test_a_whole_socket_leaves_and_returns(self):
        self.gaps("socket")
        self.assertIn(None, [sample["sockets"][1]["read_bytes_per_s"] for sample in self.during("socket")])

    def test_no_event_stays_open(self):
        self.assertEqual(self.text("open.after"), self.text("open.before"))


class ManyRuns(Guest):
    script = MANY_RUNS

    def test_an_ordinary_user_is_told_the_setting_and_the_fix(self):
        for level in 3, 2, 1:
            self.assert_refused(f"user{level}", "EACCES", f"perf_event_paranoid is {level}", "paranoid=0")
        self.assert_ran("user0")

    def test_cap_perfmon_is_enough_below_level_3(self):
        self.assert_refused("perfmon3", "perf_event_paranoid is 3", "paranoid=2")
        for level in 2, 1, 0:
            self.assert_ran(f"perfmon{level}")

    def test_an_ordinary_user_can_count_a_command_of_their_own(self):
        self.assertGreater(self.samples("own.out")[0]["system"]["ipc"], 0)

    def test_a_command_gains_nothing_from_ambient_or_file_capabilities(self):
        for name in "ambient", "file":
            self.assertEqual(self.text(f"{name}.status"), "0\n", self.text(f"{name}.err"))
            sets = dict(line.split() for line in self.text(f"{name}.out").splitlines())
            self.assertEqual([int(sets[f"Cap{kind}:"], 16) for kind in ("Inh", "Prm", "Eff", "Amb")], [0] * 4)

    def test_a_seccomp_filter_is_named(self):
        self.assert_refused("seccomp", "seccomp", "EPERM")

    def test_the_descriptor_limit_is_raised_or_both_numbers_are_given(self):
        self.assert_ran("soft")
        self.assert_refused("hard", "they need about", "the limit is 32")

    def test_kill_9_leaves_nothing_behind(self):
        self.assertEqual(self.text("settings.after"), self.text("settings.before"))
        self.assert_ran("again")

    def test_a_start_beside_a_pinned_rival_gives_what_is_left(self):
        held, partly = self.samples("held.out")[-1], self.samples("partly.out")[-1]
        self.assertEqual(held["system"]["missing"]["ipc"], "taken")
        self.assert_right(held, keys=["read_bytes_per_s"])
        self.assertEqual(partly["system"]["missing"]["l2_loss"], "taken")
        self.assert_right(partly, keys=["ipc", "l3_loss"])
        self.assertIn("another program holds their counters", self.text("partly.err"))

    def test_a_shrinking_cpuset_hides_no_cpu(self):
        for sample in self.samples("cpuset"):
            self.assertEqual(len(sample["cpus"]), 8)
            self.assert_right(sample)

    def test_a_cpu_that_was_offline_at_the_start_is_counted_when_it_comes(self):
        samples = self.samples("late")
        self.assertEqual(samples[0]["cpus"][3]["missing"]["ipc"], "offline")
        self.assert_right(samples[-1], keys=["ipc", "cycles_per_s"])

    def test_a_cgroup_is_still_counted_on_a_cpu_that_has_been_away(self):
        self.assertGreater(self.samples("cgroup")[-1]["system"]["cpu_share"], 0.5)


if __name__ == "__main__":
    unittest.main()
