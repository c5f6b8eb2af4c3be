"""Tasks, processes and cgroups on modelled counters, where each CPU has its own IPC. One boot a machine."""

import functools
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PCMTOP = Path(os.environ.get("BUILD", "build")).resolve() / "pcmtop"
MACHINES = ("skylake", "alderlake", "zen4", "icelake")
PINNED = (1, 6)  # on alderlake, a P-core and an E-core

PRELUDE = f"""
cp {PCMTOP} /run/bin/pcmtop; cp $TRUTH $OUT/truth; cp /bin/dash /run/bin/spin; mkdir /run/logs; cd /run/logs
forever='while :; do :; done'
brief='i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done'
user='setpriv --reuid=65534 --clear-groups'
try() {{ local name=$1; shift; "$@" >$name.out 2>$name.err; echo $? >$name.status; }}
rows() {{ until [ -e $1.out ] && [ $(wc -l <$1.out) -ge $2 ]; do sleep 0.1; done; }}
spin() {{ local name=$1; shift; "$@" spin -c "$forever" & echo $! >$name.pid
    until [ $(cat /proc/$!/comm) = spin ]; do sleep 0.1; done; }}
pause() {{ kill -$1 $(cat $2.pid); }}
"""

JOB = """
for cpu in 1 6; do
    spin $cpu taskset -c $cpu
    mkdir /sys/fs/cgroup/c$cpu; cat $cpu.pid >/sys/fs/cgroup/c$cpu/cgroup.procs
done
spin heavy taskset -c 2; spin light taskset -c 2 nice -n 5
try tasks taskset -c 0 pcmtop 2 -i=2 -json -tasks
try all taskset -c 0 pcmtop 2 -i=1 -json -tasks -all
pause KILL heavy; pause KILL light
sysctl -q kernel.perf_event_paranoid=2
for cpu in 1 6; do
    try pid$cpu pcmtop 0.5 -i=1 -json -pid $(cat $cpu.pid)
    try cgroup$cpu pcmtop 0.5 -i=1 -json -cgroup=/c$cpu
    pause STOP $cpu
    try attach$cpu taskset -c $cpu pcmtop -json -attach -- spin -c "$brief"
    try user$cpu taskset -c $cpu $user pcmtop -json -attach -- spin -c "$brief"
done
try both taskset -c 1 pcmtop -json -attach -- spin -c "taskset -c 6 spin -c '$brief' & $brief; wait"
try denied $user pcmtop -b -i=1 -tasks
try root pcmtop -b -i=1 -cgroup=/
"""

FAULTS = """
try remade pcmtop 0.3 -json -cgroup=c6 & monitor=$!
rows remade 2; pause KILL 6; until rmdir /sys/fs/cgroup/c6 2>/dev/null; do sleep 0.1; done; mkdir /sys/fs/cgroup/c6
wait $monitor

pause CONT 1
pcmtop 0.5 -json -tasks >hotplug.out & monitor=$!
rows hotplug 2; echo 0 >/sys/devices/system/cpu/cpu4/online
rows hotplug $(($(wc -l <hotplug.out) + 3)); echo 1 >/sys/devices/system/cpu/cpu4/online
spin 4 taskset -c 4; rows hotplug $(($(wc -l <hotplug.out) + 4)); kill $monitor; wait $monitor
sed -i '$d' hotplug.out  # the signal's sample may be very short
try inside unshare --pid --fork --mount-proc pcmtop 0.5 -i=1 -json -tasks

pause KILL 4; pause KILL 1; spin fifo taskset -c 3 chrt -f 1
try fifo taskset -c 0 pcmtop 0.2 -i=1 -json -tasks
"""

HOSTS = r"""
try one_cpu strace -f -o opened -e trace=openat pcmtop 0.1 -i=1 -json -cpus=2 -show=celsius,headroom_celsius

sysctl -q kernel.perf_event_paranoid=0
for copy in 1 2 3; do
    (ulimit -l 0; exec $user pcmtop 0.3 -json -tasks >copy$copy.out 2>copy$copy.err) & copies="$copies $!"
    until [ -s copy$copy.out ] || ! kill -0 $! 2>/dev/null; do sleep 0.1; done
done
kill $copies; wait $copies

cgroups=/sys/fs/cgroup; service=/system.slice/db.service
umount $cgroups; mount -t tmpfs cgroups $cgroups; mkdir $cgroups/{unified,systemd,perf_event}
mount -t cgroup2 cgroup $cgroups/unified; mount -t cgroup -o none,name=systemd cgroup $cgroups/systemd
spin db taskset -c 1
for hierarchy in unified systemd; do
    mkdir -p $cgroups/$hierarchy$service; cat db.pid >$cgroups/$hierarchy$service/cgroup.procs
done
count() { try $1 pcmtop 0.5 -i=1 -json "${@:2}"; }
count hybrid -cgroup=$service; count hybrid_systemd -cgroup=$cgroups/systemd$service
mount -t cgroup -o perf_event cgroup $cgroups/perf_event
count v1_tasks -tasks
count v1 -cgroup=$service
for hierarchy in unified systemd; do count v1_$hierarchy -cgroup=$cgroups/$hierarchy$service; done
count v1_by_pid $(grep -o -- '-pid [0-9]*' v1.err)
folder=$(sed -n 's/.*make the folder \([^,]*\),.*/\1/p' v1.err); mkdir -p ${folder:=/run/none}
count v1_empty -cgroup=$service
xargs -n1 <$cgroups/systemd$service/cgroup.procs >$folder/cgroup.procs
count v1_moved -cgroup=$service; count v1_slice -cgroup=/system.slice
mkdir $cgroups/unified/system.slice/web.service; echo $$ >$cgroups/unified/system.slice/web.service/cgroup.procs
count v1_half_slice -cgroup=/system.slice
disown -a; pause KILL db
"""


@functools.cache
def boot(machine, script=None):
    script = script or JOB + (FAULTS if machine in ("skylake", "bare") else "")
    job = PRELUDE + script + "cat /proc/modelpmu >model; cp * $OUT"
    size = ["--cores", "4"] if machine == "bare" else []
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([SOURCE / "tests/testbed/run", machine, *size, "--out", out, "--", "bash", "-c", job],
                       check=True, timeout=900)
        return Run({path.name: path.read_text() for path in Path(out).iterdir()})


class Run:
    def __init__(self, files):
        self.files = files

    def samples(self, name):
        assert self.files.get(f"{name}.status", "0").strip() == "0", self.files[f"{name}.err"]
        return [json.loads(line) for line in self.files[f"{name}.out"].splitlines()]

    def task(self, sample, name):
        task, = (task for task in sample["tasks"] if task["pid"] == int(self.files[f"{name}.pid"]))
        return task

    def truth(self, cpu):
        return json.loads(self.files["truth"])["cpus"][cpu]


def unattributed(sample, key):
    return sum(task[key] or 0 for task in sample["tasks"] if task["pid"] is None)


class Tasks(unittest.TestCase):
    def each_machine(self, check, machines=MACHINES):
        for machine in machines:
            with self.subTest(machine):
                check(boot(machine))

    def assert_close(self, value, wanted):
        self.assertAlmostEqual(value / wanted, 1, delta=0.05)

    def test_pinned_loops_show_their_cpus_figures(self):
        def check(run):
            sample = run.samples("tasks")[-1]
            for cpu in PINNED:
                task, whole = run.task(sample, cpu), sample["cpus"][cpu]
                self.assertEqual((task["name"], task["user"], task["cgroup"], task["cpu"]),
                                 ("spin", "root", f"/c{cpu}", cpu))
                self.assert_close(task["ipc"], run.truth(cpu)["ipc"])
                self.assert_close(task["l3_loss"], whole["l3_loss"])
                self.assert_close(task["lost_cycles_per_s"], (task["l2_loss"] + task["l3_loss"]) * task["cycles_per_s"])
                self.assertEqual("lost_cycles_per_s" in task.get("estimated", ()),
                                 "l3_loss" in whole.get("estimated", ()))
                for way in ("pid", "cgroup", "attach", "user"):
                    counted = run.samples(f"{way}{cpu}")[-1]
                    self.assert_close(counted["system"]["ipc"], run.truth(cpu)["ipc"])
                    self.assertEqual(counted["scope"]["user_only"], way == "user")
            self.assertIn("open 0", run.files["model"])

        self.each_machine(check)

    def test_two_tasks_get_their_shares_of_a_cpu(self):
        def check(run):
            for sample in run.samples("tasks"):
                cycles = sample["cpus"][2]["cycles_per_s"]
                self.assertAlmostEqual(run.task(sample, "heavy")["cycles_per_s"] / cycles, 0.75, delta=0.05)
                self.assertAlmostEqual(run.task(sample, "light")["cycles_per_s"] / cycles, 0.25, delta=0.05)
                self.assertLess(unattributed(sample, "cycles_per_s") / cycles, 0.02)
                rows = [*sample["tasks"], sample["task_sampling"]["idle"]]
                self.assert_close(sum(row["cycles_per_s"] or 0 for row in rows), sample["system"]["cycles_per_s"])

        self.each_machine(check)

    def test_under_multiplexing_neither_gets_the_others_counts(self):
        def check(run):
            sample, = run.samples("all")
            cycles = sample["cpus"][2]["cycles_per_s"]
            self.assertIn("ipc", sample["cpus"][2]["coverage"])
            for name, share in (("heavy", 0.75), ("light", 0.25)):
                task = run.task(sample, name)
                self.assertAlmostEqual(task["cpu_share"], share, delta=0.05)
                # It has no more cycles than fit in its own time, and says so if it has fewer.
                found = (task["cycles_per_s"] or 0) / cycles / task["cpu_share"]
                self.assertLess(found, 1.03)
                self.assertTrue(found == 0 or found > 0.97 or "cycles_per_s" in task["partial"])

        self.each_machine(check)

    def test_a_hybrids_core_types_add_up(self):
        run = boot("alderlake")
        system = run.samples("both")[-1]["system"]
        low, high = sorted(run.truth(cpu)["ipc"] for cpu in PINNED)
        self.assertTrue(1.1 * low < system["ipc"] < 0.9 * high, system)
        self.assertNotIn("ipc", system.get("coverage", ()))

    def test_an_ordinary_user_is_told_why_there_are_no_tasks(self):
        files = boot("skylake").files
        self.assertEqual((files["denied.status"], files["denied.out"]), ("1\n", ""))
        self.assertIn("perf_event_paranoid is 2", files["denied.err"])

    def test_the_root_cgroup_is_refused_as_the_whole_machine(self):
        files = boot("skylake").files
        self.assertEqual((files["root.status"], files["root.out"]), ("1\n", ""))
        self.assertIn("leave out -cgroup", files["root.err"])

    def test_an_idle_cgroup_is_not_a_gone_one_and_a_remade_one_is(self):
        run = boot("skylake")
        idle = run.samples("remade")[0]["system"]
        self.assertEqual((idle["cpu_share"], idle["missing"]["ipc"]), (0, "idle"))
        self.assertIn("the cgroup c6 is gone", run.files["remade.err"])

    def test_a_cpu_that_returns_is_followed_again(self):
        def check(run):
            samples = run.samples("hotplug")
            self.assertGreater(run.task(samples[-1], 4)["cpu_share"], 0.5)
            self.assertLess(unattributed(samples[-1], "cpu_share"), 0.02)
            self.assertTrue(all(run.task(sample, 1)["cpu_share"] < 1.001 for sample in samples))

        self.each_machine(check, ("skylake", "bare"))
        run = boot("skylake")
        self.assert_close(run.task(run.samples("hotplug")[-1], 4)["ipc"], run.truth(4)["ipc"])

    def test_a_task_that_never_leaves_its_cpu_is_found(self):
        self.each_machine(lambda run: self.assertGreater(run.task(run.samples("fifo")[0], "fifo")["cpu_share"], 0.7),
                          ("skylake", "bare"))

    def test_tasks_outside_a_container_are_not_called_idle(self):
        sample, = boot("skylake").samples("inside")
        self.assertIn("idle or outside", [task["name"] for task in sample["tasks"]])
        self.assertNotIn("idle", sample["task_sampling"])

    def test_without_counters_tasks_still_have_cpu_shares(self):
        run = boot("bare")
        heavy = run.task(run.samples("tasks")[-1], "heavy")
        self.assertAlmostEqual(heavy["cpu_share"], 0.75, delta=0.05)
        self.assertIsNone(heavy["ipc"])


class Hosts(unittest.TestCase):
    """Isolated CPUs, little locked memory and cgroup version 1."""

    def setUp(self):
        self.guest = boot("skylake", HOSTS)

    def assert_counts_the_service(self, name):
        system = self.guest.samples(name)[0]["system"]
        self.assertGreater(system["cpu_share"], 0.5)
        self.assertAlmostEqual(system["ipc"] / self.guest.truth(1)["ipc"], 1, delta=0.05)

    def assert_refused(self, name, remedy):
        self.assertEqual((self.guest.files[f"{name}.status"], self.guest.files[f"{name}.out"]), ("1\n", ""))
        self.assertIn(remedy, self.guest.files[f"{name}.err"])

    def test_no_sensor_of_another_cpu_is_read(self):
        """Reading a temperature or its limit interrupts the sensor's CPU. CPU 2 is the first of core 1."""
        read = set(re.findall(r"hwmon\d+/temp\d+_(?:input|crit|max)", self.guest.files["opened"]))
        self.assertEqual(sorted(path.split("/")[1] for path in read), ["temp3_crit", "temp3_input"])
        cpu, = self.guest.samples("one_cpu")[0]["cpus"]
        self.assertEqual(cpu["celsius"], self.guest.truth(2)["celsius"])
        self.assertEqual(cpu["celsius"] + cpu["headroom_celsius"], 100)

    def test_one_users_copies_share_the_locked_memory(self):
        for copy in 1, 2, 3:
            self.assertEqual(self.guest.files[f"copy{copy}.err"], "")
            self.assertIn("pcmtop", [task["name"] for task in self.guest.samples(f"copy{copy}")[0]["tasks"]])

    def test_with_version_1_a_task_has_its_services_path(self):
        task = self.guest.task(self.guest.samples("v1_tasks")[0], "db")
        self.assertEqual(task["cgroup"], "/system.slice/db.service")

    def test_with_version_1_each_remedy_works(self):
        for name in "v1", "v1_unified", "v1_systemd", "v1_empty":
            self.assert_refused(name, f"give -pid {int(self.guest.files['db.pid'])} ")
        self.assert_counts_the_service("v1_by_pid")
        self.assert_counts_the_service("v1_moved")

    def test_with_version_1_a_slice_is_counted_whole_or_not_at_all(self):
        self.assert_counts_the_service("v1_slice")
        self.assert_refused("v1_half_slice", "give -pid")

    def test_where_counters_follow_the_unified_hierarchy_the_remedy_leads_there(self):
        self.assert_refused("hybrid_systemd", "give -cgroup=/system.slice/db.service")
        self.assert_counts_the_service("hybrid")


if __name__ == "__main__":
    unittest.main()
