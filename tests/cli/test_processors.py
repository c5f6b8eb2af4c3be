"""What is particular to single processors: their codes, their quirks, and the advice that -doctor gives."""

import unittest

from processors import N2, N3, PMUS, V2, V3, amd, arm, intel, state

BASE = {"cycles": 3e9, "instructions": 3e9}
AMD_BASE = {"ls_not_halted_cyc": 3e9, "ex_ret_instr": 3e9}
ARM_BASE = {"cpu_cycles": 3e9, "inst_retired": 3e9}


class Case(unittest.TestCase):
    def assert_figures(self, place, **wanted):
        for key, value in wanted.items():
            self.assertAlmostEqual(place[key], value, delta=value * 0.02, msg=key)


def hybrid_part(family, model, pmu, counts):
    return intel(model, BASE | counts, family=family, core=pmu).file(f"{PMUS}/{pmu}/cpus", "0")


class Intel(Case):
    ATOM_TOPDOWN = {0x02C2: 4.8e9, 0x019C: 2.4e9, 0x73: 2.4e9, 0x02A4: 14.4e9}

    def test_the_stalls_of_each_new_core(self):
        cove = {0x0446: 3e8, 0x0846: 9e8}
        for processor in (hybrid_part(6, 0xCC, "cpu_core", cove), hybrid_part(0x12, 0x01, "cpu_core", cove),
                          hybrid_part(6, 0xD5, "cpu_atom", {0x7E34: 12e8, 0x3834: 9e8, 0x7834: 1}),
                          intel(0xDD, BASE | {0x0634: 3e8, 0x1834: 9e8}),
                          intel(0xD7, BASE | {0x05000547: 12e8, 0x09000947: 9e8})):
            self.assert_figures(processor.default_sample()["system"], l2_loss=0.1, l3_loss=0.3)

    def test_the_top_down_of_each_new_small_core(self):
        for processor in intel(0xDD, BASE | self.ATOM_TOPDOWN), hybrid_part(0x12, 3, "cpu_atom", self.ATOM_TOPDOWN):
            self.assert_figures(processor.sample()["system"], retiring=0.2, frontend=0.1, bad_spec=0.1, backend=0.6)

    def test_nova_lake_uses_no_load_event_whose_mask_has_changed(self):
        self.assertNotIn("d1/", hybrid_part(0x12, 0x01, "cpu_core", {}).text("-list"))

    def test_a_model_number_of_another_family_is_unknown(self):
        self.assertEqual(intel(0x01, BASE, family=0x13).doctor()["table"], "Other Intel")

    def test_sierra_forest_has_the_remote_share(self):
        self.assert_figures(intel(0xAF, BASE | {0x01D3: 3e6, 0x02D3: 1e6}).sample()["system"], remote_share=0.25)

    def test_the_metrics_register_gets_intels_corrections(self):
        shares = {"retiring": 3e9, "bad-spec": 1e9, "fe-bound": 3e9, "be-bound": 3e9, "heavy-ops": 1e9,
                  "br-mispredict": 5e8, "fetch-lat": 2e9, "mem-bound": 2e9}

        def with_register(model, counts, how_many):
            processor = intel(model, BASE | counts | {0x400: 1e10}, counters=16)
            processor.file(f"{PMUS}/cpu/events/slots", "config=0x400")
            for number, (alias, rate) in enumerate(list(shares.items())[:how_many]):
                processor.file(f"{PMUS}/cpu/events/topdown-{alias}", f"config={0x8000 + 0x100 * number:#x}")
                processor.count({0x8000 + 0x100 * number: rate})
            return processor.sample()["system"]

        self.assert_figures(with_register(0x6A, {0x100D: 1e9, 0x0104010D: 1e8}, 4),
                            retiring=0.3, frontend=0.2, backend=0.35, bad_spec=0.15)
        self.assert_figures(with_register(0x8F, {0x10AD: 1e9}, 8), frontend=0.2, fetch_latency=0.1, fetch_bandwidth=0.1,
                            bad_spec=0.2, mispredicts=0.05, machine_clears=0.15, backend=0.3, memory_bound=0.2,
                            core_bound=0.1, heavy_ops=0.1, light_ops=0.2)

    def test_nehalem_charges_each_source_its_latency(self):
        counts = BASE | {0x10CB: 5e6, 0x04CB: 6e6, 0x08CB: 1e6}
        self.assert_figures(intel(0x1A, counts, counters=4).sample()["system"],
                            l3_loss=5e6 * 180 / 3e9, l2_loss=(6e6 * 35 + 1e6 * 74) / 3e9)

    def test_sandy_bridge_takes_a_miss_for_seven_hits(self):
        counts = BASE | {0x050005A3: 1.5e9, "cache-references": 4e6, "cache-misses": 1e6}
        self.assert_figures(intel(0x2D, counts).sample()["system"], l3_loss=0.35, l2_loss=0.15)

    def test_granite_rapids_is_told_of_its_own_energy_driver(self):
        self.assertRegex(intel(0xAD, BASE).text("-doctor"), "modprobe -a intel_uncore intel_rapl_tpmi intel_cstate")
        self.assertRegex(intel(0x8F, BASE).text("-doctor"), "modprobe -a intel_uncore rapl intel_cstate")


class Amd(Case):
    FABRIC = {0x3807: 1e7, 0x0F00FE1F: 1e7, 0x0700FE1F: 1e7}

    def test_no_ryzen_uses_the_fabric(self):
        for family, model, brand in ((0x17, 0x01, "Ryzen 7 1800X"), (0x17, 0x31, "Ryzen Threadripper 3990X"),
                                     (0x17, 0x71, "Ryzen 9 3950X"), (0x19, 0x08, "Ryzen Threadripper PRO 5995WX"),
                                     (0x19, 0x50, "Ryzen 7 5800H"), (0x19, 0x18, "Ryzen Threadripper 7980X"),
                                     (0x19, 0x61, "EPYC 4564P"), (0x19, 0x74, "Ryzen 7 7840U"),
                                     (0x1A, 0x08, "Ryzen Threadripper 9980X"), (0x1A, 0x44, "EPYC 4585PX")):
            processor = amd(family, model, f"AMD {brand}", AMD_BASE).pmu("amd_df", self.FABRIC)
            sample = processor.file(f"{PMUS}/amd_df/format/umask", "config:8-15,24-27").sample()
            self.assertIsNone(sample["system"]["total_bytes_per_s"], brand)

    def test_with_several_nodes_in_a_socket_the_fabrics_sum_is_an_estimate(self):
        processor = amd(0x19, 0x01, "AMD EPYC 7763", AMD_BASE).pmu("amd_df", self.FABRIC)
        self.assertEqual(state(processor.sample(), "total_bytes_per_s"), "measured")
        processor.words = processor.words.replace("1x1x1", "1x2x1")
        processor.file("/sys/devices/system/node/node0/cpulist", "0")
        processor.file("/sys/devices/system/node/node1/cpulist", "1")
        self.assertEqual(state(processor.sample(), "total_bytes_per_s"), "estimated")

    def test_the_peak_of_a_laptop_and_of_newer_parts_is_the_use_of_the_data_bus(self):
        for family, model, brand in (0x19, 0x74, "Ryzen 7 7840U"), (0x1A, 0x50, "EPYC"), (0x1B, 0x01, "EPYC"):
            processor = amd(family, model, brand, AMD_BASE).memory(6400)
            for box in range(4):  # 32 bits wide, and half used
                processor.pmu(f"amd_umc_{box}", {0x10A: 1.5e8, 0x20A: 5e7, 0x00: 3.2e9, 0x14: 3.2e9})
            self.assert_figures(processor.sample()["system"], peak_share=0.5, total_bytes_per_s=51.2e9)

    def test_top_down_has_its_second_level_from_zen_4_on(self):
        for family, model, width, restarts in (0x19, 0x11, 6, 0x96), (0x1A, 0x02, 8, 0x019F), (0x1A, 0x50, 8, None):
            slots = 3e9 * width
            counts = AMD_BASE | {
                0xC1: 0.3 * slots, 0x1000000C2: 0.05 * slots, 0x07AA: 0.4 * slots, 0x1000001A0: 0.2 * slots,
                0x1000001A0 | width << 24: 0.15 * 3e9, 0x100001EA0: 0.4 * slots, 0xA2D6: 9e8, 0x02D6: 12e8,
                0xC3: 4e6, restarts or 0x9F: 1e6}
            system = amd(family, model, "AMD EPYC", counts).sample()["system"]
            self.assert_figures(system, heavy_ops=0.05, light_ops=0.25, fetch_latency=0.15, fetch_bandwidth=0.05,
                                memory_bound=0.3, core_bound=0.1)
            if restarts:
                self.assert_figures(system, mispredicts=0.08, machine_clears=0.02)

    def test_zen_3_times_its_misses_in_core_clocks(self):
        counts = AMD_BASE | {"ls_dmnd_fills_from_sys.dram_io_near": 2e6, "ls_dmnd_fills_from_sys.local_ccx": 1e6}
        processor = amd(0x19, 0x01, "AMD EPYC 7763", counts).pmu("amd_l3", {0x90: 600 * 4e6 / 16, 0xFF9A: 4e6})
        self.assert_figures(processor.default_sample()["system"], miss_latency_ns=200, l3_loss=2e6 * 635 / 3e9)
        self.assert_figures(processor.sample("-show=l3_loss")["system"], l3_loss=2e6 * 635 / 3e9)
        self.assert_figures(processor.sample("-show=miss_latency_ns")["system"], miss_latency_ns=200)

    def test_hygon_has_its_package_power(self):
        processor = amd(0x18, 0x01, "Hygon C86 7285", AMD_BASE, vendor="HygonGenuine")
        processor.pmu("power", {2: 90 * 2**32}, counters=0, aliases={"energy-pkg": 2})
        processor.file(f"{PMUS}/power/events/energy-pkg.scale", repr(2**-32))
        processor.file(f"{PMUS}/power/events/energy-pkg.unit", "Joules")
        self.assert_figures(processor.sample()["system"], ipc=1, package_watts=90)


class Arm(Case):
    def test_flushes_move_from_the_frontend_to_bad_speculation(self):
        for part, width in (V3, 10), (0xD83, 10), (N3, 5):
            slots = 3e9 * width
            counts = ARM_BASE | {"stall_slot": 0.6 * slots, "stall_slot_frontend": 0.2 * slots, "op_spec": 4e9,
                                 "stall_slot_backend": 0.4 * slots, "op_retired": 3e9, 0x8162: 1.5e8}
            self.assert_figures(arm(part, counts).sample()["system"],
                                retiring=0.3, bad_spec=0.15, frontend=0.15, backend=0.4)

    def test_the_busy_share_is_the_schedulers_although_cnt_cycles_runs_on(self):
        system = arm(V2, {"cpu_cycles": 7.5e8, "inst_retired": 1e9, "cnt_cycles": 1e9}).default_sample(1)["system"]
        self.assertAlmostEqual(system["util"], 0.25, delta=0.02)

    def test_guests_are_known_by_their_firmware(self):
        dmi = "/sys/class/dmi/id"
        for files, virtual in (({}, False),
                               ({f"{dmi}/sys_vendor": "Amazon EC2", f"{dmi}/product_name": "c8g.large"}, True),
                               ({f"{dmi}/sys_vendor": "Amazon EC2", f"{dmi}/product_name": "c8g.metal-24xl"}, False),
                               ({f"{dmi}/product_name": "Google Compute Engine"}, True),
                               ({f"{dmi}/sys_vendor": "Supermicro"}, False), ({"/sys/hypervisor/type": "xen"}, True)):
            processor = arm(V2, ARM_BASE)
            for path, text in files.items():
                processor.file(path, text)
            self.assertEqual(processor.doctor()["virtual"], virtual, files)

    def test_a_driver_is_named_only_if_its_device_exists(self):
        for part, device, driver in (V2, "arm-cs-arch-pmu.0.auto", "arm_cspmu"), (N2, "ARMHD700:00", "alibaba_uncore"):
            processor = arm(part, ARM_BASE).file("/sys/bus/platform/devices/serial8250/uevent", "-")
            self.assertNotIn("modprobe", processor.text("-doctor"))
            processor.file(f"/sys/bus/platform/devices/{device}/uevent", "-")
            self.assertIn(f"modprobe -a {driver}", processor.text("-doctor"))

    def test_yitians_early_names_count_too(self):
        aliases = {"perf_hif_rd": 2, "perf_hif_wr": 1}
        processor = arm(N2, ARM_BASE).pmu("ali_drw_21000", {2: 1e8, 1: 5e7}, counters=16, aliases=aliases)
        self.assert_figures(processor.sample()["system"], read_bytes_per_s=6.4e9, write_bytes_per_s=3.2e9)


if __name__ == "__main__":
    unittest.main()
