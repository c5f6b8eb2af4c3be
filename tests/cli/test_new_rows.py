"""A new scope and a new metric are table rows alone.

The test adds rows to copies of three tables, and links those with the objects of the real build. Nothing else is
compiled again, so nothing else can know of them.
"""

import re
import shlex
import socket
import subprocess
import tempfile
import unittest
import urllib.request
from pathlib import Path
from unittest import mock

import harness
import processors
from fleet import parse_metrics, tool
from harness import BUILD, PATIENCE_S, SOURCE, csv_samples
from terminal import Terminal, needs_tmux

# For each file: the text that the rows go in front of, and the rows.
ROWS = {
    "model/scope.h": [("\n\tSCOPE_NONE", "\tSCOPE_TURBINE,\n")],
    "model/scope.c": [("};\n/* clang-format on */", """
        [SCOPE_TURBINE] = { .key = "turbine", .label = "turbine", .list = "turbines", .title = "Turbine",
                            .noun = "turbine", .plural = "turbines", .parent = SCOPE_SOCKET },
    """)],
    "model/metric_table.c": [("};\n/* clang-format on */", """
        { .key = "slip", .heading = "SLIP", .unit = UNIT_SHARE, .scopes = SCOPES_TOTALS | SCOPE_BIT(SCOPE_TURBINE),
          .nouns = { "lost_turns", "driven_turns" }, .help = "Share of the turns that were lost" },
    """)],
    "uncore/intel_server.c": [("const struct platform platform_sandy_bridge_ep", """
        static const struct event turbine_events[] = {
            RAW("driven", "TURNS.DRIVEN", 0x01), RAW("made", "TURNS.MADE", 0x02), END_OF_EVENTS };
        static const struct recipe turbine_recipes[] = {
            { .metric = "slip", .numerator = "max(0, driven - made)", .denominator = "driven" }, END_OF_RECIPES };
        static const struct uncore_unit turbine = { .pmu = "uncore_turbine", .driver = DRIVER, .scope = SCOPE_TURBINE,
            .counters = 2, .events = { turbine_events }, .recipes = { turbine_recipes } };
    """), ("&ivb_imc, &upi", "&turbine, ")],
}
SHOWN = ["-show=slip", "-by=turbine"]
# One turbine loses 100 turns of 1,000, and the other 1,500 of 3,000.
SLIPS, TOTAL = [0.1, 0.5], 0.4


def setting(name):
    return shlex.split(re.search(rf"(?m)^{name} =(.*)", (BUILD / "Makefile").read_text())[1])


def build_with_rows(folder):
    for name, insertions in ROWS.items():
        text = (SOURCE / "src" / name).read_text()
        for anchor, rows in insertions:
            assert text.count(anchor) == 1, f"{name} has changed at {anchor!r}"
            text = text.replace(anchor, rows + anchor)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    libraries = [word for name in "NCURSES EVENT ZSTD JSON SENSORS ATOMIC".split() for word in setting(f"{name}_LIBS")]
    tool(*setting("CC"), *setting("CFLAGS"), "-D_GNU_SOURCE", f"-I{folder}", f"-I{SOURCE}/src", "-o", folder / "pcmtop",
         *folder.glob("*/*.c"), BUILD / "tests/support/scripted_main.o", BUILD / "tests/libsupport.a",
         BUILD / "libprogram.a", BUILD / ".libs/libcore.a", *libraries, *setting("LIBS"), "-lm")
    return folder / "pcmtop"


class NewRows(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        patch = mock.patch.object(harness, "SCRIPTED", str(build_with_rows(cls.folder)))
        patch.start()
        cls.addClassCleanup(patch.stop)
        machine = processors.intel(0x55, {"cycles": 2e9, "instructions": 1e9})
        machine.pmu("uncore_turbine_0", {0x01: 1000e6, 0x02: 900e6}, counters=2)
        machine.pmu("uncore_turbine_1", {0x01: 3000e6, 0x02: 1500e6}, counters=2)
        cls.options = machine.options()

    def assert_slips(self, total, slips):
        for value, wanted in zip([total, *slips], [TOTAL, *SLIPS], strict=True):
            self.assertAlmostEqual(float(value), wanted, 3)

    def test_text(self):
        text = harness.output(".02", "-i=1", "-b", *SHOWN, **self.options)
        self.assertRegex(text, r"SLIP\n.* System +40%\n.* Socket 0 +40%\n.* Turbine 0 +10%\n.* Turbine 1 +50%\n")

    def test_csv(self):
        row, = csv_samples(harness.output(".02", "-i=1", "-csv", *SHOWN, **self.options))
        self.assert_slips(row["System", "slip"], [row[f"Turbine {number}", "slip"] for number in (0, 1)])

    def test_json_lists_them_unasked(self):
        sample, = harness.json_samples(".02", "-i=1", "-all", **self.options)
        turbines = sample["sockets"][0]["turbines"]
        self.assertEqual([turbine["turbine"] for turbine in turbines], [0, 1])
        self.assert_slips(sample["system"]["slip"], [turbine["slip"] for turbine in turbines])

    def test_prometheus(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        words = harness.command([".02", f"-listen={port}", *SHOWN], **self.options)
        with subprocess.Popen(**words, stderr=subprocess.PIPE, text=True) as process:
            try:
                self.assertTrue(any("serving" in line for line in process.stderr))
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with direct.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE_S) as response:
                    page = parse_metrics(response.read().decode())
            finally:
                process.terminate()

        def slip(family, labels):
            return page[f"{family}_lost_turns_total{{{labels}}}"] / page[f"{family}_driven_turns_total{{{labels}}}"]

        self.assert_slips(slip("pcmtop_slip", 'socket="0"'),
                          [slip("pcmtop_per_turbine_slip", f'socket="0",turbine="{number}"') for number in (0, 1)])

    @needs_tmux
    def test_the_screen(self):
        settings = {"SCRIPTED": self.options["machine"]} | self.options["env"]
        words = ["env", *(f"{name}={value}" for name, value in settings.items()), harness.SCRIPTED, *SHOWN]
        with Terminal(shlex.join(words)) as terminal:
            terminal.shows("SLIP", r"^System +40%", r"^Turbine 0 +10%", r"^Turbine 1 +50%", "turbines")

    def test_a_replay_by_a_release_that_has_neither_row(self):
        for form in "-b", "-csv", "-json":
            with self.subTest(form):
                file = self.folder / f"run{form}.pcmtop"
                live = harness.output(".02", "-i=2", form, f"-record={file}", *SHOWN, **self.options)
                self.assertIn("slip", live.lower())
                self.assertEqual(harness.output(f"-replay={file}", form, "-by=turbine", machine=None), live)


if __name__ == "__main__":
    unittest.main()
