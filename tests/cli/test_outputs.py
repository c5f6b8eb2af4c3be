"""JSON and plain text, on scripted machines whose figures are in support/scripted_host.h; and on this machine."""

import re
import unittest

from harness import is_denied, json_samples, output, run


def table(text):
    """The last row of each label, as a list of cells."""
    return {
        match[2].strip() if match[1][0].isdigit() else f"{match[1]} {match[2].strip()}": match[3].split()
        for match in re.finditer(
            r"^([\d:.]{12}|Mean|Maximum) +(System|Socket \d|CPU +\d+ s\d|Ch \d s\d) (.*)$", text, re.M
        )
    }


class Json(unittest.TestCase):
    def assert_figures(self, place, **wanted):
        for key, value in wanted.items():
            self.assertAlmostEqual(place[key], value, delta=1e-4 * value, msg=key)

    def test_rates_are_in_base_units_and_shares_from_0_to_1(self):
        (sample,) = json_samples("0.2", "-i=1", "-all")
        self.assertEqual(sample["format"], 1)
        self.assertRegex(sample["time"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+00:00$")
        # 0.75 + 1.5 + 2.25 + 3 billion cycles, with 0.375 + 1.5 + 3.375 + 1.5 billion instructions
        self.assert_figures(
            sample["sockets"][0],
            cycles_per_s=7.5e9,
            ipc=0.9,
            util=0.625,
            active_ghz=3,
            l3_loss=0.15,
            total_bytes_per_s=4.5e9,
            peak_share=4.5 / 40,
            read_share=2 / 3,
            page_hit=0.6,
            page_empty=0.25,
            miss_latency_ns=100,
            local_share=0.8,
            remote_share=0.25,
            link_out_bytes_per_s=1.28e9,
            backend=0.5,
            bad_spec=0.1,
            package_watts=100,
            celsius=50,
        )
        self.assert_figures(sample["sockets"][1]["channels"][1], channel=1, read_bytes_per_s=2e9)
        self.assertEqual([sample["cpus"][6][key] for key in ("cpu", "socket", "core")], [6, 1, 1])

    def test_with_smt_top_down_is_for_cores_and_not_cpus(self):
        (sample,) = json_samples("0.1", "-i=1", "-show=retiring")
        self.assertEqual(
            (sample["cpus"][0]["retiring"], sample["cpus"][0]["missing"]), (None, {"retiring": "core_only"})
        )
        self.assert_figures(sample["cores"][3], retiring=0.3, socket=1, core=1)
        (sample,) = json_samples("0.1", "-i=1", "-show=retiring", machine="1x2x1x1")
        self.assert_figures(sample["cpus"][1], retiring=0.3)

    def test_only_scaled_values_have_a_coverage(self):
        (usual,) = json_samples("0.1", "-i=1")
        self.assertNotIn("coverage", usual["system"])
        (crowded,) = json_samples("0.1", "-i=1", "-show=ipc,l3_loss,l2_loss,l2_hit,l3_hit,read_bytes_per_s")
        self.assertEqual(set(crowded["system"]["coverage"]), {"ipc", "l3_loss", "l2_loss", "l2_hit", "l3_hit"})

    def test_what_is_absent_is_null_with_a_reason(self):
        (sample,) = json_samples("0.1", "-i=1", machine="1x2x1x0,virtual")
        self.assertIsNone(sample["system"]["read_bytes_per_s"])
        self.assertEqual(sample["absent"]["read_bytes_per_s"], "hypervisor")

    def test_an_unknown_model_gets_architectural_events_and_aliases(self):
        (sample,) = json_samples("0.1", "-i=1", "-all", machine="2x2x2x2,unknown")
        self.assert_figures(sample["sockets"][0], ipc=0.9, l3_hit=0.75, read_bytes_per_s=3e9)
        self.assertEqual([sample["absent"][key] for key in ("l3_loss", "page_hit")], ["unknown_model"] * 2)

    def test_a_peak_that_traffic_has_passed_stays_withdrawn(self):
        samples = json_samples("0.02", "-i=8", "-show=total_bytes_per_s,peak_share", machine="2x2x2x2,burst")
        self.assertGreater(samples[0]["system"]["total_bytes_per_s"], 80e9)
        self.assert_figures(samples[-1]["system"], total_bytes_per_s=9e9)
        self.assertEqual([sample["system"]["missing"]["peak_share"] for sample in samples], ["past_peak"] * 8)

    def test_a_cpu_list_is_labelled_and_leaves_the_other_socket_out(self):
        (sample,) = json_samples("0.1", "-i=1", "-cpus=0-1")
        self.assertEqual([cpu["cpu"] for cpu in sample["cpus"]], [0, 1])
        self.assertIn("2 of 8 CPUs", sample["scope"]["label"])
        self.assertIn("read_bytes_per_s", sample["system"]["partial"])
        self.assertEqual(sample["sockets"][1]["missing"]["read_bytes_per_s"], "not_measured")


class Text(unittest.TestCase):
    def test_the_grid_has_stamps_headings_and_a_summary(self):
        text = output("0.05", "-i=2")
        self.assertNotIn("\x1b", text)
        self.assertEqual(len(re.findall(r"^\d{4}-\d\d-\d\d +BUSY +GHz +IPC +L2LOSS +L3LOSS +READ", text, re.M)), 2)
        self.assertIn("Whole run: 2 samples", text)
        rows = table(text)
        self.assertEqual(rows["CPU 2 s0"], "75% 3.00 1.50 10% 15% 41".split())
        for label in "Socket 0", "Mean Socket 0", "Maximum Socket 0":
            self.assertEqual(rows[label][1:], "3.00 0.90 10% 15% 3.0 1.5 11% 50".split())

    def test_few_rows_share_a_heading(self):
        self.assertEqual(output("1ms", "-i=25", "-nc", "-ns").count("IPC"), 2 + 1)

    def test_estimates_and_scaled_values_are_marked(self):
        self.assertEqual(table(output("0.05", "-i=1", "-show=l3_loss", machine="2x2x2x2,nehalem"))["CPU 0 s0"], ["~9%"])
        self.assertEqual(table(output("0.05", "-i=1", "-show=l3_loss,l2_loss,l2_hit,l3_hit"))["CPU 0 s0"][0], "5%*")

    def test_memory_shows_channels(self):
        self.assertEqual(table(output("0.05", "-i=1", "-memory"))["Ch 1 s1"], "2.0 1.0 3.0 15% 67% 60% 25% 15%".split())


class ThisMachine(unittest.TestCase):
    def test_the_real_system_call_counts_a_software_clock(self):
        result = run("0.2", "-i=1", "-e", "software/config=0,name=clock/", machine=None)
        if is_denied(result):
            self.skipTest(result.stderr)
        (sample,) = json_samples("0.2", "-i=1", "-e", "software/config=0,name=clock/", machine=None)
        for cpu in sample["cpus"]:
            if cpu["clock"] is not None or cpu["missing"]["clock"] != "offline":
                self.assertAlmostEqual(cpu["clock"], 1e9, delta=5e7)

    def test_ipc_is_measured_or_its_absence_explained(self):
        result = run("0.1", "-i=1", "-csv", machine=None)
        if result.returncode:
            self.assertRegex(result.stderr, "denied|perf_event_open")
        else:
            self.assertNotEqual(",IPC," in result.stdout, "IPC is missing" in result.stderr)


if __name__ == "__main__":
    unittest.main()
