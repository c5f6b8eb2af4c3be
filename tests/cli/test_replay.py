"""-record, -replay and -demo, as a user meets them."""

import gzip
import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import recording
from harness import PATIENCE_S, SMALL, SOURCE, command, csv_samples, json_samples, output, run, wait_for

KEPT = SOURCE / "tests/data"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file = self.folder / "run.pcmtop"
        self.record, self.replay = f"-record={self.file}", f"-replay={self.file}"

    def make(self, *words, samples=3, **more):
        self.file.unlink(missing_ok=True)
        return output("2ms", f"-i={samples}", self.record, *words, **more)

    def start(self, *words, **more):
        process = subprocess.Popen(**command(words), stdout=subprocess.PIPE, stderr=subprocess.PIPE, **more)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def assert_fails(self, result, status, message):
        self.assertIn(message, result.stderr)
        self.assertEqual(result.returncode, status)


class Equality(Case):
    def test_a_replay_equals_the_live_run(self):
        """The options that say what to count are not given again; those that say what to show are."""
        cases = [([], []), (["-all"], []), (["-all"], ["-all"]), (["-show=l3_loss,celsius,ipc"], []),
                 (["-show=l3_loss,ipc"], ["-show=l3_loss,ipc"]), (["-memory"], ["-memory"]),
                 (["-memory", "-all"], ["-memory", "-all"]), (["-cpus=1,4-5"], []),
                 (["-attach", "--", "sleep", "0.01"], []),
                 (["-nsys", "-yc", "2"], ["-nsys", "-yc", "2"]),
                 (["-e", "cpu/event=0xd1,umask=0x20/", "-e", "uncore_imc/cas_count_read/"], [])]
        for live, again in cases:
            for form in ("-csv", "-json", "-b"):
                with self.subTest(live=live, again=again, form=form):
                    log = self.make(form, *live, env={"TZ": "Asia/Kathmandu"})
                    self.assertEqual(output(self.replay, form, *again, machine=None, env={"TZ": "UTC"}), log)

    def test_on_odd_machines_too_with_the_same_notes(self):
        for machine in ("1x1x1x1", "1x2x1x0,virtual,bare", "2x2x2x2,offline", "2x2x1x2,unknown", "4x128x2x12"):
            with self.subTest(machine):
                self.file.unlink(missing_ok=True)
                live = run("2ms", "-i=2", "-csv", self.record, machine=machine)
                again = run(self.replay, "-csv", machine=None)
                self.assertEqual((again.returncode, again.stdout, again.stderr), (0, live.stdout, live.stderr))

    def test_past_a_key_block_from_a_pipe_and_through_a_second_recording(self):
        log = self.make("-json", samples=140)
        copy = self.folder / "copy"
        self.assertEqual(output("-replay=/dev/stdin", "-json", f"-record={copy}", stdin=None,
                                input=self.file.read_bytes(), text=False).decode(), log)
        self.assertEqual(output(f"-replay={copy}", "-json", "-i=70").splitlines(), log.splitlines()[:70])

    def test_what_was_not_counted_is_said(self):
        self.make("-show=ipc")
        self.assert_fails(run(self.replay, "-show=c6"), 1, "it is not in this recording")
        self.assert_fails(run(self.replay, "-tasks"), 0, "holds no tasks")


class Recording(Case):
    def test_nothing_is_overwritten(self):
        self.make()
        for content in (self.file.read_bytes(), b"my thesis"):
            self.file.write_bytes(content)
            self.assert_fails(run("-i=1", self.record), 1, "exists")
            self.assertEqual(self.file.read_bytes(), content)

    def test_an_empty_file_is_used(self):
        self.file.touch()
        log = output("2ms", "-i=1", "-json", self.record)
        self.assertEqual(output(self.replay, "-json"), log)

    def test_one_file_has_one_purpose(self):
        self.assert_fails(run("-i=1", self.record, f"-csv={self.file}"), 2, "two purposes")
        self.assertFalse(self.file.exists())
        self.make()
        content = self.file.read_bytes()
        os.link(self.file, self.folder / "alias")
        for other in ("-csv", "-json", "-record"):
            self.assert_fails(run(self.replay, f"{other}={self.folder}/alias"), 2, "two purposes")
            self.assertEqual(self.file.read_bytes(), content)

    def test_a_run_that_cannot_start_leaves_nothing(self):
        for words, machine in (([], SMALL + ",denied"), ([f"-json={self.folder}/no/log"], SMALL),
                               (["-csv=/dev/full"], SMALL), (["--", self.folder / "no-command"], SMALL)):
            with self.subTest(words):
                self.assertNotEqual(run("-i=1", self.record, *words, machine=machine).returncode, 0)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_killed_recorder_has_saved_all_that_it_showed(self):
        process = self.start("2ms", "-json", self.record)
        shown = b"".join(process.stdout.readline() for _ in range(20))
        process.kill()
        shown += process.stdout.read()
        again = run(self.replay, "-json")
        self.assertTrue(again.stdout.startswith(shown.decode()))
        self.assertRegex(again.stderr, "was not closed|is cut short")

    def test_a_signal_closes_the_recording(self):
        process = self.start("2ms", "-json", self.record)
        shown = process.stdout.readline()
        process.terminate()
        shown += process.stdout.read()
        again = run(self.replay, "-json")
        self.assertEqual((again.returncode, again.stderr), (0, ""))
        self.assertEqual(again.stdout, shown.decode())

    def test_a_full_disk_fails_loudly_and_leaves_a_readable_file(self):
        live = run("1ms", "-i=2000", "-json", self.record,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000)))
        self.assert_fails(live, 1, f"cannot write to {self.file}")
        saved = output(self.replay, "-json").splitlines()
        self.assertGreater(len(saved), 3)
        self.assertLess(len(saved), 2000)
        self.assertEqual(saved, live.stdout.splitlines()[:len(saved)])


class Reading(Case):
    def test_damage_is_reported_after_the_whole_samples(self):
        log = self.make("-json", samples=5).splitlines()
        whole = self.file.read_bytes()
        fifth = whole.rindex(recording.ADD, 0, whole.rindex(recording.ADD))
        for content, kept, message in ((whole[:fifth + 20], 4, f"is cut short after sample 4, at byte {fifth}"),
                                       (whole[:fifth + 20] + bytes(4096), 4, "is damaged after sample 4"),
                                       (whole + whole, 5, "is damaged after sample 5")):
            self.file.write_bytes(content)
            result = run(self.replay, "-json", "-silent")
            self.assert_fails(result, 1, message)
            self.assertEqual(result.stdout.splitlines(), log[:kept])

    def test_other_files_are_refused_by_name_and_logs_left_alone(self):
        log = self.make("-csv")
        whole, csv = self.file.read_bytes(), self.folder / "log.csv"
        csv.write_text(log)
        for content, message in ((b"", "it is empty"), (log.encode(), "it is a CSV log"),
                                 (gzip.compress(whole), "compressed with gzip"), (b"PERFILE2....", "by perf"),
                                 (b"hello", "run.pcmtop is not a pcmtop recording"),
                                 (recording.pack(recording.unpack(whole), 3), "format version 3; this release")):
            self.file.write_bytes(content)
            self.assert_fails(run(self.replay, f"-csv={csv}"), 1, message)
            self.assertEqual(csv.read_text(), log)
        self.assert_fails(run(f"-replay={self.folder}"), 1, "Is a directory")
        self.assert_fails(run("-replay=/dev/zero"), 1, "not a pcmtop recording")

    def test_a_replay_obeys_signals_while_its_input_or_output_stalls(self):
        self.make("-all", samples=100)
        blocked = self.start(self.replay, "-json")
        starved = self.start("-replay=/dev/stdin", f"-json={self.folder}/log", stdin=subprocess.PIPE)
        starved.stdin.write(self.file.read_bytes()[:-100])
        starved.stdin.flush()
        blocked.stdout.readline()
        wait_for(lambda: (self.folder / "log").exists() and (self.folder / "log").read_text().count("\n") > 90)
        for process in (blocked, starved):
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_what_a_later_release_may_add_is_skipped(self):
        log = self.make("-json", "-show=ipc,l3_loss")
        whole = self.file.read_bytes()
        header = recording.header_of(whole)
        header["future"] = header["machine"]["future"] = header["plan"]["shapes"][0]["future"] = [{"a": 1}]
        header["reasons"].append("future")
        header["show"].insert(0, "future")
        header["plan"]["metrics"].append({"key": "future", "want": "yes", "absent": 0})
        header["plan"]["shapes"][0]["formulas"].insert(0, {"metric": len(header["plan"]["metrics"]) - 1})
        extra = recording.join([(b"NEXT", b"anything")])
        blocks = [(mark, extra + content + extra)
                  for mark, content in recording.unpack(recording.with_header(whole, header))]
        self.file.write_bytes(recording.pack([*blocks[:3], (recording.ADD, extra), *blocks[3:]]))
        self.assertEqual(output(self.replay, "-json"), log)

    def test_the_order_of_metrics_is_the_file_s_own(self):
        log = self.make("-csv")
        header = recording.header_of(self.file.read_bytes())
        plan = header["plan"]
        plan["metrics"].reverse()
        for formula in (formula for shape in plan["shapes"] for formula in shape["formulas"]):
            formula["metric"] = len(plan["metrics"]) - 1 - formula["metric"]
        self.file.write_bytes(recording.with_header(self.file.read_bytes(), header))
        self.assertEqual(output(self.replay, "-csv"), log)

    def edited(self, whole, path, value):
        header = holder = recording.header_of(whole)
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
        for step in parents:
            holder = holder[step]
        holder[last] = value
        self.file.write_bytes(recording.with_header(whole, header))
        return run(self.replay)

    def test_an_unsound_header_is_refused_with_its_field(self):
        self.make()
        whole, formula = self.file.read_bytes(), "plan.shapes.0.formulas.0"
        for path, value, message in (
                ("machine.cpus", [{}] * 8193, "'cpus' has 8193 entries, not from 1 to 8192"),
                ("machine.cpus.1.id", 0, "'id' is 0"), ("machine.cpus.0.socket", 2, "'socket' is 2"),
                ("machine.ids.socket", [0, 1, 2], "puts 0 CPUs in socket 2"),
                ("machine.hostname", "x" * 65, "longer than 64"), ("machine.nominal_hz", -1, "'nominal_hz'"),
                ("machine.core_types.0.label", "=1+1", "no plain label"), ("plan.link_name", "a,b", "no plain label"),
                ("plan.measured", [True], "'measured' has 1"), ("plan.parts.0.places.0.socket", 2, "'socket' is 2"),
                ("plan.shapes.0.events", [{}] * 17, "not from 0 to 16"), ("plan.shapes.0.witness", 16, "'witness'"),
                ("plan.shapes.0.scope", "core", "nothing is counted"), (f"{formula}.metric", 200, "'metric'"),
                (f"{formula}.flags", ["cubed"], "'cubed', which this release does not know"),
                (f"{formula}.place_step", 1, "has one at cpu 8, of 8"),
                (f"{formula}.numerator", "e0 + e15", "'numerator' is wrong at character 6: its group has no 'e15'"),
                (f"{formula}.numerator", "1e999 * e0", "too large"),
                (f"{formula}.denominator", "(e1", "')' is missing"),
                ("plan.parts.1.key", "channel", "twice"), ("plan.parts.1.key", "a b", "not a word"),
                ("plan.groups.shape.0", 99, "'shape' is 99"), ("plan.groups.cpu.0", -1, "without a CPU"),
                ("plan.groups.cpu.0", 8, "'cpu' is 8"), ("plan.target", None, "'target' is missing"),
                ("bomb", [{}] * 70000, "more than 65536 objects")):
            with self.subTest(path=path, message=message):
                self.assert_fails(self.edited(whole, path, value), 1, message)

    def test_a_cgroups_name_cannot_pass_for_more_of_the_scope(self):
        self.make()
        self.edited(self.file.read_bytes(), "plan.target", {"kind": "cgroup", "pid": 0, "cgroup": '/x; y,"%'})
        self.assertEqual(csv_samples(output(self.replay, "-csv"))[0]["System", "SCOPE"].split("; "),
                         ["cgroup /x%3B%20y%2C%22%25", "machine-wide: memory and power and temperature"])

    def test_text_from_a_file_cannot_drive_a_terminal(self):
        self.make()
        result = self.edited(self.file.read_bytes(), "machine.hostname", "a\x1b[2J\nb\u202e")
        self.assertIn("pcmtop  a?[2J?b???  ", result.stdout)


class Kept(Case):
    def assert_within(self, kept, given, path=""):
        """Outputs may gain members. Another processor may round the last digit the other way."""
        if isinstance(kept, dict):
            for key, value in kept.items():
                self.assertIn(key, given, path)
                self.assert_within(value, given[key], f"{path}/{key}")
        elif isinstance(kept, list):
            self.assertEqual(len(kept), len(given), path)
            for index, pair in enumerate(zip(kept, given)):
                self.assert_within(*pair, f"{path}/{index}")
        elif isinstance(kept, float):
            self.assertAlmostEqual(kept, given, delta=abs(kept) * 1e-9, msg=path)
        else:
            self.assertEqual(kept, given, path)

    def test_every_version_gives_what_its_live_runs_gave(self):
        """Never record these again. If a figure changes on purpose, replay the old recordings into new logs."""
        # v2-tasks is a copy of v1-tasks, so it has the same logs.
        for file, name in ("v1-tasks", "v1-tasks"), ("v1-process", "v1-process"), ("v2-tasks", "v1-tasks"):
            with self.subTest(file):
                replay = f"-replay={KEPT / file}.pcmtop"
                kept = (KEPT / f"{name}.csv").read_text()
                self.assert_within(csv_samples(kept), csv_samples(output(replay, "-csv", machine=None)))
                self.assert_within([json.loads(line) for line in (KEPT / f"{name}.json").read_text().splitlines()],
                                   json_samples(replay, "-tasks", machine=None))

    def test_every_name_of_version_1_is_still_known(self):
        self.make()
        old, new = (recording.header_of(file.read_bytes()) for file in (KEPT / "v1-tasks.pcmtop", self.file))
        self.assertLessEqual(set(old["reasons"]), set(new["reasons"]))
        keys = [{metric["key"] for metric in header["plan"]["metrics"] if "key" in metric} for header in (old, new)]
        self.assertLessEqual(*keys)

    def test_the_documented_format_is_the_real_one(self):
        samples = [json.loads(line) for line in self.make("-json", "-all", samples=10).splitlines()]
        data = self.file.read_bytes()
        names = [event["name"] for event in recording.header_of(data)["plan"]["shapes"][0]["events"]]
        self.assertRegex(" ".join(names), "^INST_RETIRED.* CPU_CLK_UNHALTED.THREAD")
        _, *steps = recording.steps(data)
        self.assertEqual(len(steps), 10)
        for groups, sample in zip(steps, samples):
            self.assertAlmostEqual(groups[5][2] / groups[5][3], sample["cpus"][5]["ipc"], 9)


class Demo(unittest.TestCase):
    def test_every_output_says_that_it_is_modelled(self):
        self.assertIn("modelled", output("-demo", "-i=1", machine=None))
        for words in (["-csv"], ["-csv", "-memory"]):
            for row in csv_samples(output("-demo", *words, machine=None)):
                self.assertIn("modelled", row["System", "SCOPE"])
        self.assertEqual({sample["modelled"] for sample in json_samples("-demo", machine=None)}, {True})

    def test_it_has_a_story_to_tell(self):
        samples = json_samples("-demo", "-tasks", machine=None)
        peaks = [sample["sockets"][1]["peak_share"] for sample in samples]
        self.assertGreater(sum(sample["interval_s"] for sample in samples), 35)
        self.assertGreater(max(peaks), 3 * min(peaks))
        self.assertLessEqual({"postgres", "reindex"}, {task["name"] for s in samples for task in s["tasks"]})


if __name__ == "__main__":
    unittest.main()
