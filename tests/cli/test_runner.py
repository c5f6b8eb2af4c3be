"""No skipped case escapes the test runner, and CI excuses only those that lack what it cannot install."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

from fleet import tool
from harness import SOURCE

CMOCKA = r"""
#include "support/testing.h"
TEST(passes) {}
TEST(lacks) { print_message("needs a thing\n"); skip(); }
TEST(silent) { skip(); }
int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(lacks), cmocka_unit_test(passes), cmocka_unit_test(silent) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
"""


class Skips(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.log = self.folder / "skips"

    def run_test(self, path):
        """The status, and each skipped case's reason."""
        self.log.write_text("")
        result = subprocess.run([sys.executable, "-B", SOURCE / "tests/support/runner.py", path], capture_output=True,
                                env=os.environ | {"SKIP_LOG": str(self.log)})
        skips = map(json.loads, self.log.read_text().splitlines())
        return result.returncode, {skip["test"]: skip["reason"] for skip in skips}

    def run_class(self, body):
        path = self.folder / "test_x.py"
        path.write_text("import unittest\nclass X(unittest.TestCase):\n" + textwrap.indent(body, "    "))
        return self.run_test(path)

    def test_single_python_cases_are_told(self):
        self.assertEqual(self.run_class("def test_a(self): pass\n"
                                        "def test_b(self): self.skipTest('b')\n"
                                        "@unittest.skipUnless(False, 'c')\n"
                                        "def test_c(self): pass\n"),
                         (0, {"test_x.X.test_b": "b", "test_x.X.test_c": "c"}))

    def test_a_file_that_passes_nothing_has_not_passed(self):
        self.assertEqual(self.run_class("def test_a(self): self.skipTest('a')"), (77, {"test_x.X.test_a": "a"}))
        self.assertEqual(self.run_class("def test_a(self): self.skipTest('a')\ndef test_b(self): self.fail()")[0], 1)
        self.assertEqual(self.run_class("import a_module_that_is_not_there"), (1, {}))
        self.assertEqual(self.run_class("pass"), (1, {}))

    def test_single_cmocka_cases_are_told(self):
        flags = tool("pkg-config", "--cflags", "--libs", "cmocka").split()
        tool("cc", f"-I{SOURCE}/tests", "-x", "c", "-", "-o", self.folder / "unit", *flags, input=CMOCKA)
        self.assertEqual(self.run_test(self.folder / "unit"), (0, {"unit.lacks": "needs a thing", "unit.silent": ""}))

    def test_a_programs_failure_comes_through(self):
        program = self.folder / "unit"
        for command, status in ("exit 3", 3), ("kill -KILL $$", 137), ("true", 0):
            program.write_text(f"#!/bin/sh\n{command}\n")
            program.chmod(0o755)
            self.assertEqual(self.run_test(program), (status, {}))

    def is_excused(self, reason, build="build"):
        skip = {"test": "the_test", "reason": reason, "source": f"{self.folder}/source", "build": f"/{build}"}
        self.log.write_text(json.dumps(skip) + "\n")
        result = subprocess.run([sys.executable, SOURCE / ".ci/skips", self.log], capture_output=True, text=True)
        self.assertIn("the_test", result.stdout)
        return result.returncode == 0

    def test_ci_excuses_only_a_real_lack(self):
        self.assertFalse(self.is_excused("needs jq"))
        self.assertFalse(self.is_excused(""))
        self.assertFalse(self.is_excused("needs a build without sanitizers"))
        self.assertTrue(self.is_excused("needs a build without sanitizers", build="build-sanitized"))
        self.assertTrue(self.is_excused("needs the dumps"))
        (self.folder / "shared/dumps").mkdir(parents=True)
        self.assertFalse(self.is_excused("needs the dumps"))


if __name__ == "__main__":
    unittest.main()
