"""Counts published from real machines, through the scripted host, the planner, the frame and -json.

The class Published keeps a few of them as plain numbers. The class Captures reads the whole collection, which belongs
to other projects; see docs/architecture.md. A "stand-in" is an event that a capture lacks, made from one that it has.
"""

import json
import os
import unittest
from pathlib import Path

from harness import SOURCE
from processors import N1, N2, PMUS, V1, V2, amd, arm, both_losses, intel, state

SILICON = Path(os.environ.get("PCMTOP_SILICON", SOURCE.parent / "shared/silicon"))
SKYLAKE, ICE_LAKE, SAPPHIRE, EMERALD, UNKNOWN = 0x55, 0x6A, 0x8F, 0xCF, 0xFE
ROME = (0x17, 0x31, "AMD EPYC 7742")
GENOA = (0x19, 0x11, "AMD EPYC 9354P")
TURIN = (0x1A, 0x02, "AMD EPYC 9R45")
RYZEN_9700X = (0x1A, 0x44, "AMD Ryzen 7 9700X")
FILLS = "ls_dmnd_fills_from_sys"


def at_3_ghz(counts, cycles):
    """Rates for counts whose duration is not known, or that are the sum of many CPUs."""
    return {name: count * 3e9 / counts[cycles] for name, count in counts.items() if not isinstance(count, list)}


def with_channels(processor, pmu, seconds, counts):
    """`counts` has, for each config, a count for each channel."""
    for box, row in enumerate(zip(*counts.values())):
        processor.pmu(f"{pmu}_{box}", {config: count / seconds for config, count in zip(counts, row)})
    return processor


def spread(count, channels):
    """For captures that give only the sum."""
    return [count / channels] * channels


def fabric_code(event, mask):
    return event & 0xFF | event >> 8 << 32 | (mask & 0xFF) << 8 | mask >> 8 << 24


def as_on_zen5(counts):
    """Stand-ins for all of AMD's events: Intel's count of stalls on any load, and its retired loads by source."""
    return at_3_ghz({"ls_not_halted_cyc": counts["cycles"], "ex_ret_instr": counts["instructions"],
                     "ex_no_retire.load_not_complete": counts["exe_activity.bound_on_loads"],
                     f"{FILLS}.local_l2": counts["mem_load_retired.l2_hit"],
                     f"{FILLS}.local_ccx": counts["mem_load_retired.l3_hit"],
                     f"{FILLS}.dram_io_near": counts["mem_load_retired.l3_miss"]}, "ls_not_halted_cyc")


class Case(unittest.TestCase):
    def assert_close(self, value, wanted, share=0.03):
        self.assertAlmostEqual(value, wanted, delta=share * wanted)


class Published(Case):
    def test_genoa_reads(self):
        """mars-research/DRAMHiT, b8e31e4: an EPYC 9354P, whose benchmark reports 342.3 GB/s of a peak of 460.8."""
        counts = {0x10A: spread(5430148069, 12), 0x20A: spread(3885371, 12)}
        system = with_channels(amd(*GENOA).memory(4800), "amd_umc", 1.00398982, counts).sample()["system"]
        self.assert_close(system["read_bytes_per_s"], 342.3e9)
        self.assert_close(system["peak_share"], 342.3 / 460.8)

    def test_a_chase_on_grace(self):
        """chulhyung/GH200_Barrier_Benchmark, a604cd9: a step takes 645 cycles, of which 0.96 are memory stalls."""
        step = {"cpu_cycles": 645, "l2d_cache_refill": 1.08, "ll_cache_miss_rd": 1.34, "stall_backend_mem": 619,
                "inst_retired": 4}
        sample = arm(V2, at_3_ghz(step, "cpu_cycles")).default_sample()
        self.assert_close(both_losses(sample["system"]), 0.96)
        self.assertEqual((state(sample, "l3_loss"), state(sample, "l2_loss")), ("estimated", "in_l3_loss"))

    def test_a_chase_by_zen_5s_recipe(self):
        """mars-research/cpu_simulator, 17bc511: an Emerald Rapids stalls 301 of a step's 316 cycles past L2."""
        step = {"cycles": 316, "instructions": 3.89, "exe_activity.bound_on_loads": 314,
                "mem_load_retired.l2_hit": 0.02, "mem_load_retired.l3_hit": 0, "mem_load_retired.l3_miss": 1.0}
        system = amd(*TURIN, as_on_zen5(step)).default_sample()["system"]
        self.assertAlmostEqual(both_losses(system), 301 / 316, delta=0.05)
        self.assertNotIn("coverage", system)  # all six events count at once, beside the watchdog

    def test_a_chain_of_l1_hits_on_zen_5_loses_nothing(self):
        """It stalls 0.3 of its cycles. The fills are an allowance for interrupts: 30 of each kind, 1,000 a second."""
        counts = {"ls_not_halted_cyc": 4e9, "ex_ret_instr": 1e9, "ex_no_retire.load_not_complete": 1.2e9,
                  f"{FILLS}.local_l2": 3e4, f"{FILLS}.local_ccx": 3e4, f"{FILLS}.dram_io_near": 3e4}
        self.assertLess(both_losses(amd(*TURIN, counts).default_sample()["system"]), 0.02)
        hidden = counts | {f"{FILLS}.local_ccx": 0, f"{FILLS}.dram_io_near": 0}
        self.assertLess(both_losses(amd(*TURIN, hidden, guest=True).default_sample()["system"]), 0.02)

    def test_a_chase_in_an_aws_guest(self):
        """pmcfadin/cqlite, 07df58a: on a c7i, L2 stalls count while L3 stalls and cache-misses stay at 0."""
        counts = {"cycles": 11793534349, "cycle_activity.stalls_l2_miss": 8228167094, "instructions": 1e8}
        sample = intel(SAPPHIRE, at_3_ghz(counts, "cycles"), guest=True).default_sample()
        self.assert_close(sample["system"]["l3_loss"], 0.698)
        self.assertEqual((state(sample, "l3_loss"), state(sample, "l2_loss")), ("estimated", "in_l3_loss"))


@unittest.skipUnless(SILICON.is_dir(), "needs the silicon counts")
class Captures(Case):
    """There is one test for each file."""

    def setUp(self):
        name = self.id().rpartition(".test_")[2].replace("_", "-")
        self.capture = json.loads((SILICON / f"{name}.json").read_text())
        self.runs = self.capture["runs"]

    def assert_chase(self, run, processor_for):
        """Stand-ins: a miss for each step, and stalls for all cycles but one an instruction and an L2 hit a step."""
        cycles, instructions = run["counts"]["cycles"], run["counts"]["instructions"]
        steps = run["compare"]["steps"]
        stalls = cycles - instructions - 14 * steps
        system = processor_for(cycles, instructions, steps, stalls).default_sample()["system"]
        self.assertAlmostEqual(both_losses(system), stalls / cycles, delta=0.1)

    def assert_chases_by_zen_5s_recipe(self, runs):
        def zen5(cycles, instructions, steps, stalls):
            counts = {"ls_not_halted_cyc": cycles, "ex_ret_instr": instructions, f"{FILLS}.dram_io_near": steps,
                      "ex_no_retire.load_not_complete": stalls + 14 * steps}
            return amd(*TURIN, at_3_ghz(counts, "ls_not_halted_cyc"))

        for run in runs:
            self.assert_chase(run, zen5)

    def assert_saturated(self, model, reads, writes):
        run, memory = self.runs[0], self.capture["memory"]
        channels = memory["channels_per_socket"]
        counts = {reads: spread(run["counts"]["unc_m_cas_count.rd"], channels),
                  writes: spread(run["counts"]["unc_m_cas_count.wr"], channels)}
        processor = with_channels(intel(model).memory(memory["mt_per_s"]), "uncore_imc", run["seconds"], counts)
        system = processor.sample()["system"]
        self.assert_close(system["read_bytes_per_s"], run["counts"]["unc_m_cas_count.rd"] * 64 / run["seconds"])
        self.assertTrue(0.72 <= round(system["peak_share"], 2) <= 0.79, system["peak_share"])

    def test_cascadelake_mess(self):
        self.assert_saturated(SKYLAKE, 0x0304, 0x0C04)
        self.assert_chases_by_zen_5s_recipe(self.runs[1:])

    def test_sapphire_mess(self):
        self.assert_saturated(SAPPHIRE, 0xCF05, 0xF005)
        self.assert_chases_by_zen_5s_recipe(self.runs[1:])

    def test_skylake_sp_stream(self):
        codes = {"UNC_M_CAS_COUNT.RD": 0x0304, "UNC_M_CAS_COUNT.WR": 0x0C04, "UNC_M_ACT_COUNT.ALL": 0x0B01,
                 "UNC_M_PRE_COUNT.PAGE_MISS": 0x0102}

        def socket(run):
            counts = {code: run["counts"][name] for name, code in codes.items()}
            return with_channels(intel(SKYLAKE).memory(2666), "uncore_imc", run["seconds"], counts).sample()["system"]

        least, most = self.runs[0]["compare"]["stream_gb_s_both_sockets"]
        self.assertTrue(least <= sum(socket(run)["total_bytes_per_s"] for run in self.runs[:2]) / 1e9 <= most)
        for run in self.runs[2:4]:
            system = socket(run)
            for key, share in run["compare"].items():
                self.assert_close(system[key], share)

    def test_icelake_triad(self):
        run, lines = self.runs[0], 2**20 / 64
        counts = {0x0F04: [mib * lines for mib in run["counts"]["cas_count_read (MiB)"]],
                  0x3004: [mib * lines for mib in run["counts"]["cas_count_write (MiB)"]]}
        system = with_channels(intel(ICE_LAKE).memory(3200), "uncore_imc", run["seconds"], counts).sample()["system"]
        self.assert_close(system["read_bytes_per_s"] * run["seconds"], run["compare"]["read_gb"] * 1e9)
        self.assert_close(system["write_bytes_per_s"] * run["seconds"], run["compare"]["write_gb"] * 1e9)
        self.assert_close(system["peak_share"], system["total_bytes_per_s"] / (8 * 3200e6 * 8))

    def test_genoa_read(self):
        run = self.runs[0]
        counts = {0x10A: spread(run["counts"]["umc_cas_cmd.rd"], 12),
                  0x20A: spread(run["counts"]["umc_cas_cmd.wr"], 12)}
        system = with_channels(amd(*GENOA).memory(4800), "amd_umc", run["seconds"], counts).sample()["system"]
        self.assert_close(system["total_bytes_per_s"], run["compare"]["program_gb_s"] * 1e9)
        self.assert_close(system["total_bytes_per_s"] / system["peak_share"], run["compare"]["peak_gb_s"] * 1e9)

    def test_rome_mess(self):
        run = self.runs[0]
        each = run["counts"]["dram_channel_data_controller_total"] / 8 / run["seconds"]
        fabric = {fabric_code(0x07 + 0x40 * channel, 0x38): each for channel in range(8)}
        sample = amd(*ROME).memory(3200).pmu("amd_df", fabric).sample()
        self.assert_close(sample["system"]["peak_share"], 0.724)
        self.assertEqual(state(sample, "total_bytes_per_s"), "measured")

        def rome(cycles, instructions, steps, stalls, timed=True):
            counts = {"ls_not_halted_cyc": cycles, "ex_ret_instr": instructions, f"{FILLS}.dram_io_near": steps}
            rates = at_3_ghz(counts, "ls_not_halted_cyc")
            # A stand-in for amd_l3: the stalls, less the 39 cycles that it takes to reach the L3.
            waits = {0x90: (stalls / steps - 39) * rates[f"{FILLS}.dram_io_near"] / 16,
                     0x3F9A: rates[f"{FILLS}.dram_io_near"]}
            return amd(*ROME, rates).pmu("amd_l3", waits if timed else {}, counters=6)

        for run, untimed in zip(self.runs[1:], (0.77, 0.26)):
            self.assert_chase(run, rome)
            counts = run["counts"]
            processor = rome(counts["cycles"], counts["instructions"], run["compare"]["steps"], 0, timed=False)
            self.assert_close(both_losses(processor.default_sample()["system"]), untimed)

    def test_grace_mess(self):
        run = self.runs[0]
        reads, writes = (count / run["seconds"] for count in run["counts"].values())
        aliases = {"cmem_rd_data": 0x1A5, "cmem_wr_total_bytes": 0x1DB}
        grace = arm(V2).pmu("nvidia_scf_pmu_0", {0x1A5: reads, 0x1DB: writes}, counters=6, aliases=aliases)
        system = grace.sample()["system"]
        self.assert_close(system["read_bytes_per_s"], 32 * reads)
        self.assert_close(system["write_bytes_per_s"], writes)

        def neoverse(part):
            return lambda cycles, instructions, steps, stalls: arm(part, at_3_ghz(
                {"cpu_cycles": cycles, "inst_retired": instructions, "l2d_cache_refill": steps,
                 "stall_backend_mem": stalls, "stall_backend": stalls + 14 * steps}, "cpu_cycles"))

        for run in self.runs[1:]:
            self.assert_chase(run, neoverse(V2))
            self.assert_chase(run, neoverse(N1))

    def test_emerald_kernels(self):
        errors = {}
        for run in self.runs:
            counts = run["counts"]
            past_l2 = counts["memory_activity.stalls_l2_miss"] / counts["cycles"]
            known = {name: count for name, count in counts.items() if name.startswith(("cy", "inst", "mem"))}
            del known["memory_activity.stalls_l1d_miss"]
            system = intel(EMERALD, at_3_ghz(known, "cycles")).default_sample()["system"]
            self.assert_close(system["l3_loss"], counts["memory_activity.stalls_l3_miss"] / counts["cycles"])
            self.assert_close(both_losses(system), past_l2)
            zen5 = amd(*TURIN, as_on_zen5(counts) | {f"{FILLS}.local_l2": 1e3 + as_on_zen5(counts)[f"{FILLS}.local_l2"],
                                                     f"{FILLS}.local_ccx":
                                                         1e3 + as_on_zen5(counts)[f"{FILLS}.local_ccx"],
                                                     f"{FILLS}.near_cache": 1e3})
            errors[run["name"]] = both_losses(zen5.default_sample()["system"]) - past_l2
        # Loads that wait for a software prefetch cause no demand fill. docs/hardware.md states these errors.
        self.assertAlmostEqual(errors.pop("loads after prefetcht0"), -0.40, delta=0.01)
        self.assertAlmostEqual(max(errors.values()), 0.04, delta=0.01)
        self.assertAlmostEqual(min(errors.values()), -0.03, delta=0.01)

    def test_icelake_chase(self):
        self.assert_chases_by_zen_5s_recipe(self.runs)
        counts = {name: self.runs[0]["counts"][name] for name in ("cycles", "instructions", "cache-misses")}
        system = intel(UNKNOWN, at_3_ghz(counts, "cycles")).sample()["system"]
        self.assert_close(system["l3_mpi"], self.runs[0]["compare"]["steps"] / counts["instructions"])

    def test_icelake_scan(self):
        misses, stalls = (at_3_ghz(run["counts"], "cycles") for run in self.runs)
        names = ("cycles", "instructions", "cycle_activity.stalls_l2_miss", "cycle_activity.stalls_l3_miss")
        counts = {name: stalls[name] for name in names}
        counts |= {name: misses[name] for name in ("cache-references", "cache-misses")}
        self.assert_close(intel(ICE_LAKE, counts).default_sample()["system"]["l3_loss"], 0.1376)
        self.assertEqual(state(intel(UNKNOWN, counts).sample(), "l3_loss"), "unknown_model")
        guest = intel(ICE_LAKE, counts | {"cycle_activity.stalls_l3_miss": 0}, guest=True).default_sample()["system"]
        self.assertAlmostEqual(guest["l3_loss"], 0.1376, delta=0.02)
        # Zen 3's recipe without amd_l3, with LLC-load-misses and LLC-loads as stand-ins for its fills.
        zen3 = {"ls_not_halted_cyc": 3e9, "ex_ret_instr": 3e9, f"{FILLS}.dram_io_near": misses["LLC-load-misses"],
                f"{FILLS}.local_ccx": misses["LLC-loads"] - misses["LLC-load-misses"]}
        system = amd(0x19, 0x01, "AMD EPYC 7763", zen3, ghz=2.9).default_sample()["system"]
        self.assert_close(system["l3_loss"], 0.357)

    def test_sapphire_guest_chase(self):
        """Instructions are a stand-in: six a step, as in the same authors' chase on Ice Lake."""
        run = self.runs[0]
        counts = run["counts"] | {"instructions": 6 * run["seconds"] / run["compare"]["ns_per_step"] * 1e9}
        sample = intel(SAPPHIRE, at_3_ghz(counts, "cycles"), guest=True).sample()
        self.assert_close(sample["system"]["l3_loss"], counts["cycle_activity.stalls_l2_miss"] / counts["cycles"])
        self.assertEqual([state(sample, key) for key in ("l3_loss", "l2_loss", "l3_hit", "l3_misses_per_s")],
                         ["estimated", "in_l3_loss", "hidden", "hidden"])

    def test_turin_stream(self):
        system = amd(*TURIN, at_3_ghz(self.runs[0]["counts"], "ls_not_halted_cyc")).default_sample()["system"]
        self.assert_close(both_losses(system), 0.63)  # of the 0.89 that loads hold up; the rest goes to L2 hits

    def test_turin_guest_stream(self):
        sample = amd(*TURIN, at_3_ghz(self.runs[0]["counts"], "ls_not_halted_cyc"), guest=True).sample()
        self.assert_close(sample["system"]["l3_loss"], 0.58)  # of 0.75
        self.assertEqual([state(sample, key) for key in ("l3_loss", "l2_loss", "l2_hit", "l3_hit", "l3_mpi")],
                         ["estimated", "in_l3_loss", "hidden", "hidden", "hidden"])

    def test_ryzen_9700x_metrics(self):
        """ex_no_retire.not_complete is not in the capture, so memory_bound cannot be compared."""
        run = self.runs[0]
        counts = {name: count for name, count in run["counts"].items() if name.startswith(("ls_", "ex_", "de_"))}
        counts["ex_ret_instr"] = run["counts"]["instructions"]
        waits = {0x0303C00000003FAC: run["counts"]["l3_xi_sampled_latency.all"] / run["seconds"],
                 0x0303C00000003FAD: run["counts"]["l3_xi_sampled_latency_requests.all"] / run["seconds"]}
        system = amd(*RYZEN_9700X, at_3_ghz(counts, "ls_not_halted_cyc")).pmu("amd_l3", waits).sample()["system"]
        for key, theirs in ("miss_latency_ns",) * 2, ("backend", "backend_bound"), ("frontend", "frontend_bound"):
            self.assert_close(system[key], run["compare"][theirs])
        self.assert_close(both_losses(system), 0.50)  # of the 0.57 that loads hold up

    def test_ryzen_9700x_fabric(self):
        run = self.runs[0]
        beats = run["counts"]["local_or_remote_socket_read_data_beats_dram"]
        fabric = {fabric_code(0x1F + 0x40 * n, 0xFFE): count / run["seconds"] for n, count in enumerate(beats)}
        ryzen = amd(*RYZEN_9700X).pmu("amd_df", fabric).file(f"{PMUS}/amd_df/format/umask", "config:8-15,24-27")
        self.assertEqual(state(ryzen.sample(), "read_bytes_per_s"), "no_driver")
        counts = {0x10A: run["counts"]["umc_cas_cmd.rd"], 0x20A: run["counts"]["umc_cas_cmd.wr"]}
        socket = with_channels(ryzen, "amd_umc", run["seconds"], counts).sample()["sockets"][0]
        self.assert_close(socket["read_bytes_per_s"], sum(counts[0x10A]) * 64 / run["seconds"])
        self.assertEqual(len(socket["channels"]), 2)

    def test_ryzen_5950x_fabric(self):
        run = self.runs[0]
        fabric = {fabric_code(0x07 + 0x40 * n, 0x38): count / run["seconds"]
                  for n, count in enumerate(run["counts"]["dram_channel_data_controller"])}
        sample = amd(0x19, 0x21, "AMD Ryzen 9 5950X").pmu("amd_df", fabric).sample()
        self.assertEqual(state(sample, "total_bytes_per_s"), "no_event")

    def test_grace_chase(self):
        """The instructions are made up."""
        run = self.runs[0]
        share = run["compare"]["stall_backend_mem_share"]
        counts = run["counts"] | {"stall_backend_mem": share * run["counts"]["cpu_cycles"], "inst_retired": 4}
        self.assert_close(both_losses(arm(V2, at_3_ghz(counts, "cpu_cycles")).default_sample()["system"]), share)

    def test_grace_stores(self):
        for run in self.runs:
            counts = run["counts"] | {"inst_retired": 4e6}
            sample = arm(V2, at_3_ghz(counts, "cpu_cycles")).sample()
            self.assert_close(both_losses(sample["system"]), counts["stall_backend_mem"] / counts["cpu_cycles"])
            self.assertEqual([state(sample, key) for key in ("l2_loss", "l3_misses_per_s")],
                             ["in_l3_loss", "estimated"])

    def test_neoverse_v2_join(self):
        """l2d_cache_refill stands in for ll_cache_rd, so that misses outnumber lookups."""
        stalls, misses = (at_3_ghz(run["counts"], "cpu_cycles") for run in self.runs)
        counts = stalls | misses | {"ll_cache_rd": misses["l2d_cache_refill"]}
        for part in V2, V1:
            system = arm(part, counts).sample()["system"]
            self.assert_close(both_losses(system), stalls["stall_backend_mem"] / 3e9)
            self.assertEqual(system["l3_hit"], 0)

    def test_graviton_guests(self):
        """The captures have no stall_backend_mem, so Graviton3 too falls back on stall_backend."""
        for run, part in zip(self.runs, (N1, V1, V1)):
            counts = run["counts"]
            sample = arm(part, at_3_ghz(counts, "cpu_cycles"), guest=True).sample()
            self.assert_close(sample["system"]["ipc"], counts["inst_retired"] / counts["cpu_cycles"])
            self.assertTrue(0 < sample["system"]["l3_loss"] <= counts["stall_backend"] / counts["cpu_cycles"] + 1e-6)
            self.assertEqual([state(sample, key) for key in ("l3_loss", "l2_loss", "l3_misses_per_s", "l3_hit")],
                             ["estimated", "in_l3_loss", "hidden", "hidden"])

    def test_yitian_topdown(self):
        """br_mis_pred is not in the capture, nor in perf's formula of that time. op_retired stands in for IPC's."""
        topdown, caches = self.runs
        counts = at_3_ghz(topdown["counts"], "cpu_cycles") | caches["counts"]
        counts |= {"br_mis_pred": 1e4, "inst_retired": counts["op_retired"]}
        sample = arm(N2, counts, revision=0).sample()
        for key, theirs in ("retiring", "retiring"), ("frontend", "frontend_bound"), ("backend", "backend_bound"):
            self.assert_close(sample["system"][key], topdown["compare"][theirs])
            self.assertEqual(state(sample, key), "measured")
        self.assertEqual(state(sample, "l3_hit"), "hidden")


if __name__ == "__main__":
    unittest.main()
