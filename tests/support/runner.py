"""Usage: runner.py PROGRAM | FILE.py | FOLDER [UNITTEST_OPTION...]

Runs a cmocka program, a file of Python tests or a folder of them, and tells of every case that skips: on stdout,
and as a line of JSON appended to the file $SKIP_LOG, if that is set. The status is 77, which automake takes for a
skip, if every case skipped, and 1 if there was none.
"""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import BUILD, SOURCE

ALL_SKIPPED = 77
Skips = list[tuple[str, str]]


class Result(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.passed += 1

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, failure: object) -> None:
        super().addSubTest(test, subtest, failure)
        self.passed += failure is None


class Runner(unittest.TextTestRunner):
    resultclass = Result


def run_python(path: Path, options: list[str]) -> tuple[int, int, Skips]:
    """The status, the number of cases that passed, and each skipped case with its reason."""
    where = ["-s", str(path)] if path.is_dir() else ["-s", str(path.parent), "-p", path.name]
    words = ["unittest", "discover", "-v", *where, *options]
    result = unittest.main(module=None, argv=words, testRunner=Runner, exit=False).result
    return int(not result.wasSuccessful()), result.passed, [(test.id(), reason) for test, reason in result.skipped]


def run_program(path: Path) -> tuple[int, int, Skips]:
    """The same. A cmocka case's reason is whatever it printed before it called skip()."""
    lines = []
    with subprocess.Popen([path.absolute()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace") as program:
        for line in program.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    status = program.returncode if program.returncode >= 0 else 128 - program.returncode
    cases = re.split(r"(?m)^\[ RUN +\] ", "".join(lines))[1:]
    matches = [re.match(r"(?s)(\S+)\n(.*?)\[ +SKIPPED \] \1\n", case) for case in cases]
    skips = [(f"{path.name}.{match[1]}", match[2].strip()) for match in matches if match]
    # A program that does not use cmocka is one case.
    return status, max(len(cases), 1) - len(skips), skips


def report(skips: Skips) -> None:
    for test, reason in skips:
        print(f"skipped {test}: {reason}")
        if log := os.environ.get("SKIP_LOG"):
            with open(log, "a") as file:
                file.write(json.dumps({"test": test, "reason": reason, "source": str(SOURCE), "build": str(BUILD)}))
                file.write("\n")


def main() -> int:
    path = Path(sys.argv[1])
    if path.is_dir() or path.suffix == ".py":
        status, passed, skips = run_python(path, sys.argv[2:])
    else:
        status, passed, skips = run_program(path)
    if status == ALL_SKIPPED:
        skips.append((path.name, "the whole program"))
    report(skips)
    if status or passed:
        return status
    if skips:
        return ALL_SKIPPED
    print(f"{path} has no tests", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
