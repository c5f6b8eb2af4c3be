"""What the tests of the library and the exporter share."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, SOURCE

LIBS = BUILD / ".libs"
EXAMPLES = SOURCE / "examples"


def needs(*tools):
    absent = [tool for tool in tools if not shutil.which(tool)]
    return unittest.skipIf(absent, f"needs {', '.join(absent)}")


def tool(*words, **more):
    """Its output; it must succeed."""
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=600, **more)
    assert result.returncode == 0, f"{words[0]}: status {result.returncode}\n{result.stdout}{result.stderr}"
    return result.stdout


def parse_metrics(text):
    """From each series, as it is written, to its value."""
    pairs = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
    values = {series: float(value) for series, value in pairs}
    families = re.findall(r"^# TYPE (\S+)", text, re.M)
    assert len(values) == len(pairs), "a series comes twice"
    assert len(set(families)) == len(families), "a family comes twice"
    assert {series.split("{")[0] for series in values} == set(families)
    return values


def build_examples(folder, libraries=LIBS):
    """From each example to its command, which loads libpcmtop from `libraries`. Java's is left out without a JDK."""
    compiler = ("cc", "-Wall", "-Wextra", "-Werror", f"-I{SOURCE}/src")
    library, run = (f"-L{LIBS}", "-lpcmtop"), ["env", f"LD_LIBRARY_PATH={libraries}"]
    commands = {"python": [*run, "python3", f"{EXAMPLES}/ipc.py"]}
    for name in "ipc", "region":
        tool(*compiler, EXAMPLES / f"{name}.c", "-o", f"{folder}/{name}", *library)
        commands[name] = [*run, f"{folder}/{name}"]
    if javac := shutil.which("javac"):
        headers = Path(javac).resolve().parents[1] / "include"
        tool(*compiler, "-shared", "-fPIC", f"-I{headers}", f"-I{headers}/linux", EXAMPLES / "ipc_jni.c",
             "-o", f"{folder}/libipc_jni.so", *library)
        tool(javac, "-Werror", "-d", folder, EXAMPLES / "Ipc.java")
        commands["java"] = [*run, "java", "-Xint", "-XX:+UseSerialGC", "-Xcheck:jni", "-cp", str(folder),
                            f"-Djava.library.path={folder}", "Ipc"]
    return commands
