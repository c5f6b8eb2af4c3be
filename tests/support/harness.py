"""Runs the built programs for the end-to-end tests. `make check` sets $BUILD to the build folder."""

import csv
import json
import os
import subprocess
import time
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
SOURCE = Path(__file__).resolve().parents[2]
PCMTOP = str(BUILD / "pcmtop")
SCRIPTED = str(BUILD / "tests/pcmtop-scripted")
SMALL = "2x2x2x2,watchdog"
PATIENCE_S = float(os.environ.get("PATIENCE_S", "60"))


def command(words, machine=SMALL, env=None):
    """Arguments for subprocess: on a scripted machine (see scripted_main.c), or with None on this one."""
    return {"args": [SCRIPTED if machine else PCMTOP, *map(str, words)],
            "env": os.environ | {"SCRIPTED": machine or ""} | (env or {})}


def run(*words, machine=SMALL, env=None, **more):
    defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.run(**command(words, machine, env), timeout=PATIENCE_S, **defaults | more)


def is_denied(result):
    """The kernel or a sandbox has refused the counters. Any other failure is the program's."""
    return result.returncode == 1 and ("denied" in result.stderr or "perf_event_open" in result.stderr)


def output(*words, **more):
    result = run(*words, **more)
    assert result.returncode == 0, f"status {result.returncode}: {result.stderr}"
    return result.stdout


def json_samples(*words, **more):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in output("-json", *words, **more).splitlines()]


def csv_samples(text):
    """Each row as a dict from (group, name) to its cell."""
    groups, names, *rows = csv.reader(text.splitlines())
    assert all(len(row) == len(groups) for row in (names, *rows)), "rows differ in width"
    return [dict(zip(zip(groups, names), row)) for row in rows]


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result
