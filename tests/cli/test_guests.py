"""Virtual machines whose hypervisor lets events open and leaves them at zero, or gives few counters."""

import os
import random
import unittest

from processors import INTEL, N1, V1, V2, amd, arm, intel, state

SKYLAKE, ICE_LAKE, SAPPHIRE = 0x55, 0x6A, 0x8F
COUNTS = {
    "cycles": 3e9, "instructions": 1.5e9, "ref-cycles": 5e8, "cache-references": 6e6, "cache-misses": 1.5e6,
    "memory_activity.stalls_l2_miss": 1.5e9, "memory_activity.stalls_l3_miss": 1.2e9,
    "cycle_activity.stalls_l2_miss": 1.5e9, "cycle_activity.stalls_l3_miss": 1.2e9,
    "mem_load_retired.l2_hit": 2.4e7, "mem_load_retired.l3_hit": 4.5e6, "mem_load_retired.l2_miss": 6e6,
    "mem_load_retired.l3_miss": 1.5e6, "topdown.slots_p": 18e9, "topdown.backend_bound_slots": 9e9,
    "uops_retired.slots": 3.6e9, "idq_uops_not_delivered.core": 4.5e9, "int_misc.uop_dropping": 0.9e9,
}
TRUTH = {"ipc": 0.5, "l3_loss": 0.4, "l2_loss": 0.1, "l3_hit": 0.75, "l2_hit": 0.8, "l3_mpi": 0.001, "l2_mpi": 0.004,
         "l3_misses_per_s": 1.5e6, "l2_misses_per_s": 6e6, "instructions_per_s": 1.5e9,
         "retiring": 0.2, "frontend": 0.2, "bad_spec": 0.1, "backend": 0.5}
TARGETS = ([], ["-pid", 1], ["-cgroup=db"], ["-attach", "--", "sleep", 0.2])


def guest(hidden=()):
    processor = intel(SAPPHIRE, {name: rate for name, rate in COUNTS.items() if name not in hidden}, guest=True)
    processor.file("/proc/1/status", "Name: db|Tgid: 1|").file("/proc/1/task/1/comm", "db")
    return processor.file("/sys/fs/cgroup/db", "-").file("/sys/fs/cgroup/db/cgroup.procs", "1")


class HiddenEvents(unittest.TestCase):
    def test_with_nothing_hidden_all_is_measured_for_every_target(self):
        for target in TARGETS:
            sample = guest().sample("-all", *target)
            for key, truth in TRUTH.items():
                self.assertEqual(state(sample, key), "measured", (target, key))
                self.assertAlmostEqual(sample["system"][key], truth, delta=0.05 * truth, msg=(target, key))

    def test_no_set_of_hidden_events_gives_an_unmarked_wrong_figure(self):
        rng = random.Random(int(os.environ.get("SEED", "1")))
        names = [name for name in INTEL if name != "cycles"]
        sets = [{name} for name in names] + [set(rng.sample(names, rng.randint(2, 12))) for _ in range(24)]
        measured = 0
        for number, hidden in enumerate(sets):
            target = TARGETS[number % len(TARGETS)]
            sample = guest(hidden).sample("-all", *target)
            for key, truth in TRUTH.items():
                if state(sample, key) == "measured":
                    measured += 1
                    margin = truth * (0.5 if key.endswith("_per_s") else 0.01)  # the two clocks are real ones
                    self.assertAlmostEqual(sample["system"][key], truth, delta=margin, msg=(hidden, target, key))
        self.assertGreater(measured, len(sets) * len(TRUTH) / 2)

    def test_each_recipe_gives_way_to_the_next(self):
        stalls_l3 = {"memory_activity.stalls_l3_miss", "cycle_activity.stalls_l3_miss"}
        misses = {"mem_load_retired.l3_miss", "cache-misses"}
        stalls_l2 = {"memory_activity.stalls_l2_miss", "cycle_activity.stalls_l2_miss"}
        for hidden, l3_loss, states in (
            ({"memory_activity.stalls_l3_miss"}, 0.4, ("measured", "measured")),
            (stalls_l3, 0.5 * 7 / 10, ("estimated", "estimated")),
            (stalls_l3 | misses, 0.5, ("estimated", "in_l3_loss")),
            (stalls_l3 | stalls_l2, None, ("hidden", "hidden")),
        ):
            sample = guest(hidden).default_sample()
            self.assertEqual((state(sample, "l3_loss"), state(sample, "l2_loss")), states)
            self.assertAlmostEqual(sample["system"]["l3_loss"], l3_loss, places=4)

    def test_without_reference_cycles_the_scheduler_gives_the_busy_share_and_the_clock(self):
        processor = intel(SAPPHIRE, {"cycles": 7.5e8, "instructions": 1e9}, guest=True)
        sample = processor.default_sample(1)
        self.assertAlmostEqual(sample["system"]["util"], 0.25, delta=0.02)
        self.assertAlmostEqual(sample["system"]["active_ghz"], 3, delta=0.25)
        self.assertEqual(state(sample, "active_ghz"), "estimated")

    def test_a_users_event_that_has_never_counted_is_no_measured_zero(self):
        sample = guest().sample("-e", "cpu/config=0x20d1/", "-e", "cpu/config=0x7777/")
        counted, never = (key for key in sample["system"] if "config" in key)
        self.assertEqual((state(sample, counted), state(sample, never)), ("measured", "hidden"))

    def test_the_selftest_tells_hidden_from_wrong(self):
        report = guest({"mem_load_retired.l3_miss", "cache-misses"}).run("-selftest").stdout
        self.assertRegex(report, r"Pointer chase: L3 misses +hidden here")
        self.assertRegex(guest().run("-selftest").stdout, r"Pointer chase: L3 misses +\d+ .*MISMATCH")


class TopDown(unittest.TestCase):
    def test_ice_lake_moves_five_slots_a_clear_to_the_backend(self):
        counts = COUNTS | {0x100D: 0.9e9, 0x0104010D: 0.18e9}
        system = intel(ICE_LAKE, counts, guest=True).sample()["system"]
        for key, share in {"frontend": 0.2, "backend": 0.55, "bad_spec": 0.05, "retiring": 0.2}.items():
            self.assertAlmostEqual(system[key], share, places=4)

    def test_skylake_needs_no_any_thread_event(self):
        """The thread runs alone half of the time, so it has 3 of the core's 4 slots a cycle."""
        counts = {"cycles": 3e9, "instructions": 3e9, 0x013C: 24e6, 0x023C: 12e6, 0x02C2: 2.7e9, 0x019C: 0.9e9,
                  0x010E: 3.6e9, 0x20003C: 3e9}
        sample = intel(SKYLAKE, counts, guest=True, counters=4, threads=2).sample()
        for key, share in {"retiring": 0.3, "frontend": 0.1, "bad_spec": 0.1, "backend": 0.5}.items():
            self.assertAlmostEqual(sample["cpus"][0][key], share, places=3)
            self.assertEqual(state(sample, key), "estimated")


class FewCounters(unittest.TestCase):
    ARM = {"cpu_cycles": 7.5e8, "inst_retired": 7.5e8, "stall_backend_mem": 3e8, "stall_backend": 4e8,
           "l2d_cache_refill": 1e6, "ll_cache_rd": 1e6, "ll_cache_miss_rd": 5e5, "cnt_cycles": 1e9}

    def test_an_arm_guest_has_the_whole_grid_without_multiplexing(self):
        for part, counters in (V1, 2), (V1, 3), (V1, 4), (V2, 2), (N1, 2), (N1, 3):
            system = arm(part, self.ARM, guest=True, counters=counters).default_sample(0.6)["system"]
            self.assertNotIn("coverage", system, (part, counters))
            self.assertAlmostEqual(system["util"], 0.25, delta=0.03)
            self.assertAlmostEqual(system["active_ghz"], 3, delta=0.4)
            wanted = 0.4 if part != N1 else {2: 0.24, 3: 0.533}[counters]
            self.assertAlmostEqual(system["l3_loss"] + (system["l2_loss"] or 0), wanted, places=2)

    def test_zen_4_leaves_l2_hits_out_where_the_msr_pmu_cannot_count_instructions(self):
        counts = {"ls_not_halted_cyc": 3e9, "ex_ret_instr": 3e9, "ex_no_retire.load_not_complete": 1.5e9,
                  "ls_dmnd_fills_from_sys.dram_io_near": 1e6, "ls_dmnd_fills_from_sys.local_ccx": 2e6,
                  "ls_dmnd_fills_from_sys.local_l2": 1e7}
        for in_guest, watchdog, all_costs in (False, True, 390), (True, False, 390), (True, True, 250):
            processor = amd(0x19, 0x11, "AMD EPYC", counts, guest=in_guest, watchdog=watchdog)
            system = processor.default_sample()["system"]
            self.assertAlmostEqual(system["l3_loss"], 0.5 * 180 / all_costs, places=4)
            self.assertAlmostEqual(system["l2_loss"], 0.5 * 70 / all_costs, places=4)
            self.assertAlmostEqual(system["ipc"], 1, places=4)
            self.assertNotIn("coverage", system)


if __name__ == "__main__":
    unittest.main()
