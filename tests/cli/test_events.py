"""-e, on a scripted Skylake server. CPU 2 retires 3.375 billion instructions a second."""

import platform
import re
import unittest

from harness import csv_samples, json_samples, output, run

SKYLAKE = {"LIBPFM_FORCE_PMU": "skx"}


def rate(event, place=lambda sample: sample["cpus"][2], env=SKYLAKE):
    (sample,) = json_samples("0.1", "-i=1", "-show=ipc", "-e", event, env=env)
    return place(sample)[event.strip()]


@unittest.skipUnless(platform.machine() == "x86_64", "libpfm has Intel's tables only on x86")
class Events(unittest.TestCase):
    def assert_rate(self, got, wanted):
        self.assertAlmostEqual(got, wanted, delta=1e-3 * wanted)

    def assert_refused(self, event, *parts):
        result = run("1ms", "-i=1", "-e", event, env=SKYLAKE)
        self.assertEqual((result.returncode, result.stdout), (2, ""), event)
        for part in parts:
            self.assertIn(part, result.stderr)

    def test_every_spelling_of_an_event_counts_the_same(self):
        for event in (
            "MEM_LOAD_RETIRED:L3_HIT",
            "mem_load_retired.l3_hit",
            " MEM_LOAD_RETIRED : L3_HIT ",
            "skx::MEM_LOAD_RETIRED:L3_HIT:u:k",
            "cpu/event=0xd1,umask=4/",
            "CPU/Event=0xD1, UMASK=0x04/",
            "cpu/config=0x4d1/",
            "r04d1",
        ):
            self.assert_rate(rate(event), 3.375e9 * 0.003)

    def test_masks_combine_in_one_counter(self):
        # Together they make the code 0x4f2e, which counts 4 in 1,000 instructions.
        self.assert_rate(rate("LONGEST_LAT_CACHE:MISS:REFERENCE"), 3.375e9 * 0.004)

    def test_a_threshold_goes_into_the_code(self):
        for event in "cpu/event=0xa3,umask=6,cmask=6/", "r06a3:c=6":
            self.assert_rate(rate(event), 2.25e9 * 0.15)

    def test_our_own_tables_serve_where_libpfm_has_none(self):
        self.assert_rate(rate("MEM_LOAD_RETIRED:L3_HIT", env={"LIBPFM_FORCE_PMU": "core"}), 3.375e9 * 0.003)

    def test_libpfms_wrong_codes_are_put_right(self):
        # libpfm 4.13 gives 0x01c0 for this on Sapphire Rapids, which would count nothing here.
        self.assert_rate(rate("INST_RETIRED:ANY", env={"LIBPFM_FORCE_PMU": "spr"}), 3.375e9)

    def test_an_uncore_alias_counts_on_every_box_in_its_unit(self):
        self.assert_rate(rate("CAS_COUNT_READ", lambda sample: sample["system"]), 6e9)
        self.assert_rate(rate("uncore_imc/cas_count_read/", lambda sample: sample["sockets"][1]["channels"][1]), 2e9)
        self.assert_rate(rate("uncore_imc_1/event=4,umask=3/", lambda sample: sample["sockets"][1]), 2e9 / 64)

    def test_an_event_is_a_column_in_every_output(self):
        words = "0.1", "-i=1", "-e", "cpu/event=0xd1,umask=4/"
        (row,) = csv_samples(output(*words, "-csv"))
        self.assert_rate(float(row["Core2 (Socket 0)", "cpu/event=0xd1;umask=4/"]), 3.375e9 * 0.003)
        self.assertTrue(re.search(r"cpu/event=0xd1,umask=4/$.*CPU 2 s0[^\n]* 10.1M", output(*words), re.S | re.M))

    def test_quotes_in_a_name_stay_text(self):
        (sample,) = json_samples("0.1", "-i=1", "-e", 'cpu/event=0xc0,name=a"\\\x1b/')
        self.assert_rate(sample["cpus"][2]['a"\\?'], 3.375e9)

    def test_no_name_is_suggested_unless_it_is_near(self):
        for event in "XYZ.REPLACEMENT", "qqq", "MEM_LOAD_RETIRED:NOTHING_LIKE_IT", "zzzzzz/event=1/":
            result = run("1ms", "-i=1", "-e", event, env=SKYLAKE)
            self.assertEqual(result.returncode, 2)
            self.assertNotIn("nearest", result.stderr)

    def test_wrong_names_are_refused_with_the_nearest_right_ones(self):
        self.assert_refused("MEM_LOAD_RETIRD:L3_HIT", "nearest: MEM_LOAD_RETIRED")
        self.assert_refused("MEM_LOAD_RETIRED:L3_HTI", "no unit mask 'L3_HTI'", "nearest: L3_HIT")
        self.assert_refused("cas_count_raed", "nearest: cas_count_read")
        self.assert_refused("uncore_icm/event=1/", "nearest: uncore_imc")
        self.assert_refused("cpu/evnt=1/", "'evnt'")
        self.assert_refused("cpu/umask=0x100/", "does not fit")
        self.assert_refused("c6-residency", "cstate_core and cstate_pkg")
        self.assert_refused("cpu/event=1,name=ipc/", "cannot name a column")
        self.assert_refused("x" * 300, "longer than 255")

    def test_masks_that_cannot_be_combined_are_refused_with_the_reason(self):
        self.assert_refused("CYCLE_ACTIVITY:STALLS_L2_MISS:STALLS_L3_MISS", "its own threshold")
        self.assert_refused("L2_RQSTS:RFO_HIT:CODE_RD_MISS", "other pairings")
        self.assertEqual(run("1ms", "-i=1", "-e", "L2_RQSTS:RFO_HIT:RFO_MISS", env=SKYLAKE).returncode, 0)


if __name__ == "__main__":
    unittest.main()
