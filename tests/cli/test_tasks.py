"""Tasks and targets on this machine's own kernel, with software events. What it denies is skipped."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from harness import command, is_denied, json_samples, output, run, wait_for
from terminal import Terminal, needs_tmux, pcmtop

HERE = {"machine": None}
needs_own_tasks = unittest.skipIf(is_denied(run("-attach", "-json", "--", "true", **HERE)), "counters are denied")
needs_all_tasks = unittest.skipIf(is_denied(run("-tasks", "-json", "-i=1", 0.01, **HERE)), "tasks are denied")

BURN = """
import ctypes, hashlib, mmap, os, resource, sys, threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(1 << 16))
def rename(name):
    ctypes.CDLL(None).prctl(15, name)
def work():
    burn(0.1)
    mmap.mmap(-1, 1 << 20).write(bytes(1 << 20))
def in_threads(job):
    threads = [threading.Thread(target=job) for _ in range(3)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
"""
FAMILY = """
for _ in range(2):
    if os.fork() == 0:
        in_threads(work)
        os._exit(0)
in_threads(work)
os.wait(), os.wait()
usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
print("usage", sum(u.ru_utime + u.ru_stime for u in usage), sum(u.ru_minflt for u in usage), file=sys.stderr)
os._exit(0)
"""
SWITCH_RATE_LIMIT = 50000
ODD_NAME = b"\x1b[2J\",\\\n\xff\xc2\x9bx"


def python(code):
    return [sys.executable, "-IS", "-c", BURN + code]


def total(samples, key):
    return sum(sample["system"][key] * sample["interval_s"] for sample in samples)


def switches_of(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if "ctxt_switches" in line)


class Case(unittest.TestCase):
    def start(self, **arguments):
        process = subprocess.Popen(stdin=subprocess.PIPE, stdout=subprocess.PIPE, **arguments)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def helper(self, code):
        """It has printed its first line, which is returned too."""
        process = self.start(args=python(code), stderr=subprocess.DEVNULL)
        return process, process.stdout.readline().decode().strip()

    def assert_seconds(self, counted, used):
        """A hypervisor's stolen time is in the kernel's task clock, but not in a task's own account."""
        self.assertGreater(counted, 0.95 * used)
        self.assertLess(counted, 1.25 * used + 0.05)


@needs_own_tasks
class Targets(Case):
    def test_attach_agrees_with_getrusage_for_a_threaded_forking_command(self):
        for delay in ([], [0.05]):
            result = run(*delay, "-attach", "-json", "-e", "page-faults", "--", *python(FAMILY), **HERE)
            samples = [json.loads(line) for line in result.stdout.splitlines()]
            seconds, faults = map(float, result.stderr.split("usage")[1].split()[:2])
            self.assertGreater(seconds, 0.9)
            self.assert_seconds(total(samples, "cpu_share"), seconds)
            self.assertAlmostEqual(total(samples, "page-faults") / faults, 1, delta=0.1)

    def test_pid_follows_later_threads_and_children_to_its_end(self):
        target, _ = self.helper("print(flush=True); input()" + FAMILY)
        monitor = self.start(**command([0.1, "-json", "-pid", target.pid], None), stderr=subprocess.PIPE)
        monitor.stdout.readline()
        os.write(target.stdin.fileno(), b"\n")
        self.assert_seconds(total([json.loads(line) for line in monitor.stdout], "cpu_share"), 0.9)
        self.assertIn(f"process {target.pid} has ended", monitor.stderr.read().decode())
        self.assertEqual(monitor.wait(), 0)

    def test_a_wrong_target_is_named(self):
        target, thread = self.helper("in_threads(lambda: [os.write(1, b'%d\\n' % threading.get_native_id()), input()])")
        for words, cause in ((["-pid", 2 ** 31 - 1], "there is no process 2147483647"),
                             (["-pid", thread], f"a thread of process {target.pid}"),
                             (["-cgroup=/no\x1bsuch"], "cannot open the cgroup /no?such")):
            result = run("-b", *words, **HERE)
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(cause, result.stderr)


@needs_all_tasks
class Tasks(Case):
    def test_tasks_that_end_within_the_interval_have_their_names_and_times(self):
        code = """
for number in range(5):
    if os.fork() == 0:
        rename(b"brief%d" % os.getppid())
        burn(0.1)
        os._exit(0)
    os.wait()
"""

        def whole_sample():
            """Another program's burst of switches can overflow a ring, which the sample then says."""
            sample, = json_samples("-tasks", "--", *python(code), **HERE)
            return "note" not in sample["task_sampling"] and sample

        sample = wait_for(whole_sample, "a sample without a note")
        names = {f"brief{task['pid']}" for task in sample["tasks"]}
        brief = [task for task in sample["tasks"] if task["name"] in names]
        self.assertEqual(len({task["pid"] for task in brief}), 5)
        self.assertTrue(all(task["ended"] and task["user"] for task in brief), brief)
        self.assert_seconds(sum(task["cpu_share"] for task in brief) * sample["interval_s"], 0.5)

    def test_odd_names_stay_text(self):
        target, _ = self.helper(f"rename({ODD_NAME!r}); print(flush=True)\nwhile True: time.sleep(0.001)")
        names = {task["name"] for sample in json_samples("-tasks", "-i=3", 0.2, **HERE) for task in sample["tasks"]
                 if task["pid"] == target.pid}
        self.assertEqual(len(names), 1)
        self.assertRegex(names.pop(), r'^\?\[2J",\\\?+x$')
        text = output("-tasks", "-b", "-i=3", 0.2, **HERE)
        self.assertRegex(text, rf' {target.pid} .* \?\[2J",\\\?+x ')
        self.assertTrue(text.replace("\n", "").isprintable())

    def test_a_recording_gives_the_same_tasks(self):
        with tempfile.TemporaryDirectory() as folder:
            live = json_samples("-tasks", "-i=2", 0.1, f"-record={folder}/r", **HERE)
            replayed = json_samples("-tasks", f"-replay={folder}/r", **HERE)
        self.assertTrue(all(sample["tasks"] for sample in live))
        self.assertEqual([sample["tasks"] for sample in live], [sample["tasks"] for sample in replayed])

    def test_sampling_stops_on_a_cpu_that_switches_too_often(self):
        player, _ = self.helper("""
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
there, back = os.pipe(), os.pipe()
ours, theirs = (there, back) if os.fork() else (back, there)
os.close(ours[1]), os.close(theirs[0]), print(flush=True)
while os.write(theirs[1], b".") and os.read(ours[0], 1):
    pass
""")
        monitor = self.start(**command([0.3, "-json", "-tasks"], None), stderr=subprocess.DEVNULL)
        samples = (json.loads(line) for line in monitor.stdout)
        fast_samples = 0
        for _ in range(30):
            before, start = switches_of(player.pid), time.monotonic()
            if next(samples)["task_sampling"]["stopped_cpus"]:
                break
            # Its partner switches as often. Only the kernel's own count may excuse sampling that goes on.
            rate = 2 * (switches_of(player.pid) - before) / max(time.monotonic() - start, 0.3)
            fast_samples += rate > 1.2 * SWITCH_RATE_LIMIT
            self.assertLess(fast_samples, 3, f"sampling goes on at {rate:.0f} switches a second")
        else:
            self.skipTest("by the kernel's count, this machine is too slow or too busy to switch that often")
        sample = next(samples)
        self.assertRegex(sample["task_sampling"]["note"], rf"sampling stopped .* the limit is {SWITCH_RATE_LIMIT}")
        self.assertGreater(sum(task["cpu_share"] for task in sample["tasks"] if task["pid"] is None), 0.99)

    @needs_tmux
    def test_the_view_finds_a_process_opens_it_and_samples_only_while_it_is_up(self):
        target, _ = self.helper("""
rename(b"owl%d" % os.getpid()), print(flush=True)
in_threads(lambda: [rename(b"\\x1b[2Jwing"), [time.sleep(0.01) for _ in range(10000)]])
""")
        with Terminal(pcmtop("0.2 -tasks", None)) as terminal:
            terminal.shows("processes that ran")
            terminal.press("/", f"owl{target.pid}", "Enter")
            terminal.shows(rf"^owl{target.pid} +{target.pid} ")
            terminal.press("Enter")
            terminal.shows(f"threads of process {target.pid}", r"(^\?\[2Jwing +\d+ .*\n){3}")
            terminal.press("Escape")
            terminal.shows("processes that ran")
            terminal.press("g")
            terminal.shows("^CGROUP +PROCS", "cgroups that ran")
            shell = terminal.tmux("display", "-p", "#{pane_pid}").strip()
            maps = Path("/proc", Path(f"/proc/{shell}/task/{shell}/children").read_text().split()[0], "maps")
            self.assertIn("[perf_event]", maps.read_text())
            terminal.press("1")
            wait_for(lambda: "[perf_event]" not in maps.read_text(), "the rings to be unmapped")
            terminal.press("Enter")
            terminal.shows(r"that ran on CPU +\d")


class Refusals(unittest.TestCase):
    def test_a_host_without_rings_fails_with_a_cause(self):
        result = run("-tasks", "-json", "-i=1")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("cannot follow", result.stderr)

    @needs_tmux
    def test_the_view_gives_that_cause_and_the_screen_goes_on(self):
        with Terminal(pcmtop("0.1 -tasks")) as terminal:
            terminal.shows("Tasks are missing: cannot follow")
            terminal.press("1")
            terminal.shows(r"^System +\d+%")


if __name__ == "__main__":
    unittest.main()
