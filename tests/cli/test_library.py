"""The built libraries as a caller meets them."""

import json
import re
import subprocess
import tempfile
import unittest

from fleet import EXAMPLES, LIBS, build_examples, needs, tool
from harness import BUILD, SOURCE, is_denied, run

HEADER = SOURCE / "src/pcmtop.h"
SHARED, STATIC = LIBS / "libpcmtop.so", BUILD / "libpcmtop.a"
FUNCTIONS = set(re.findall(r"\b(pcmtop_\w+)\(", HEADER.read_text()))
SANITIZED = re.search(r"^CFLAGS =.*-fsanitize", (BUILD / "Makefile").read_text(), re.M)
ordinary_build = unittest.skipIf(SANITIZED or not SHARED.exists(), "needs a shared build without sanitizers")
SCRIPTED_HOST = [SOURCE / f"tests/support/scripted_{name}.c" for name in ("counters", "host", "machine")]
SCRIPTED_OPEN = """
#include "support/scripted_host.h"
struct host *__wrap_private_host_open(struct pcmtop_error *error)
{
    return &scripted_new((struct script){ .sockets = 1, .cores = 2, .threads = 1, .real_time = true })->host;
}
"""
# A thread runs on CPU 0. CPU 1 is twice as busy, with twice the IPC.
THREAD_IPC, MACHINE_IPC = 0.5, (0.5 + 2 * 1) / 3


def symbols(*words):
    return {line.split()[0] for line in tool("nm", "-P", *words).splitlines() if not line.endswith(":")}


class Library(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name

    @ordinary_build
    def test_it_exports_the_header_and_nothing_else(self):
        self.assertIn("pcmtop_open", FUNCTIONS)
        self.assertEqual(symbols("-g", "--defined-only", STATIC), FUNCTIONS)
        self.assertEqual(symbols("-D", "--defined-only", SHARED),
                         {f"{name}@@PCMTOP_0.1" for name in FUNCTIONS} | {"PCMTOP_0.1"})

    @ordinary_build
    def test_it_links_little_and_never_prints_exits_or_catches_signals(self):
        needed = set(re.findall(r"NEEDED.*\[(\w+)", tool("readelf", "-d", SHARED)))
        self.assertEqual(needed - {"libdl", "libpthread"}, {"libc", "libsensors"})
        used = {re.sub(r"^__|(_chk)?@.*", "", name) for name in symbols("-D", "-u", SHARED)}
        self.assertIn("malloc", used)
        self.assertFalse(used & {"printf", "fprintf", "puts", "fputs", "perror", "stdout", "stderr", "exit", "_exit",
                                 "abort", "assert_fail", "signal", "sigaction", "setrlimit", "setlocale", "setenv"})

    @needs("c++")
    def test_the_header_compiles_alone_as_c_and_cxx(self):
        for compiler, language, standard in ("cc", "c", "c89"), ("cc", "c", "c11"), ("c++", "c++", "c++98"):
            tool(compiler, f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only",
                 "-x", language, HEADER)

    @ordinary_build
    @needs("c++", "pkg-config")
    def test_cxx_links_the_archive_as_pkg_config_says(self):
        flags = tool("pkg-config", "--static", "--libs-only-l", BUILD / "pcmtop.pc").split()
        tool("c++", f"-I{SOURCE}/src", "-x", "c++", EXAMPLES / "ipc.c", "-o", f"{self.folder}/ipc",
             f"-L{BUILD}", *flags)
        self.assertIn("pcmtop_open", symbols("--defined-only", f"{self.folder}/ipc"))

    def scripted_examples(self):
        """Their commands, with the built library's objects over the scripted host in place of this machine."""
        tool("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-I{SOURCE}/src", f"-I{SOURCE}/tests", *SCRIPTED_HOST,
             "-x", "c", "-", "-x", "none",
             "-Wl,--wrap=private_host_open,--undefined=pcmtop_open,--undefined=pcmtop_get",
             f"-Wl,--version-script={SOURCE}/src/api/libpcmtop.map", LIBS / "libcore.a", "-lsensors", "-lm",
             "-o", f"{self.folder}/libpcmtop.so.0", input=SCRIPTED_OPEN)
        return build_examples(self.folder, libraries=self.folder)

    def assert_prints_ipc(self, command, ipc):
        self.assertAlmostEqual(float(re.search(r"(?mi)^ipc +([\d.]+)$", tool(*command))[1]), ipc, delta=0.005)

    @ordinary_build
    def test_the_c_and_python_examples_print_the_scripted_ipc(self):
        examples = self.scripted_examples()
        self.assert_prints_ipc(examples["ipc"], MACHINE_IPC)
        self.assert_prints_ipc(examples["python"], MACHINE_IPC)
        self.assert_prints_ipc(examples["region"], THREAD_IPC)

    @ordinary_build
    @needs("javac")
    def test_the_java_example_prints_the_scripted_ipc(self):
        self.assert_prints_ipc(self.scripted_examples()["java"], MACHINE_IPC)

    @ordinary_build
    def test_a_region_on_this_machine_has_its_cpu_time(self):
        if is_denied(run("-attach", "-json", "--", "true", machine=None)):
            self.skipTest("counters are denied")
        printed = tool(*build_examples(self.folder)["region"])
        share = float(re.search(r"(?m)^cpu_share +(\d\S*)", printed)[1])
        # It never sleeps, but other work may take most of its CPU.
        self.assertTrue(0.01 < share < 1.05, share)

    @ordinary_build
    def test_on_this_machine_the_examples_have_an_ipc_only_if_the_program_has(self):
        program = run("0.2", "-i=1", "-json", machine=None)
        if is_denied(program):
            status, pattern = 1, r"\A.*(denied|perf_event_open).*\n\w"
        elif json.loads(program.stdout)["system"].get("ipc") is None:
            status, pattern = 1, r"\AIPC is missing: \w"
        else:
            status, pattern = 0, r"\AIPC \d"
        examples = build_examples(self.folder)
        for name in examples.keys() - {"region"}:
            result = subprocess.run(examples[name], capture_output=True, text=True, timeout=120)
            self.assertEqual(result.returncode, status, name)
            self.assertRegex(result.stderr if status else result.stdout, pattern, name)

    @unittest.skipIf(SANITIZED, "the build without sanitizers does this")
    def test_threads_are_clean_under_thread_sanitizer(self):
        # Its runtime cannot start under some kernels' address randomisation.
        command = ["setarch", "-R", f"{self.folder}/threads"]
        compiler = ["cc", "-fsanitize=thread", "-g1", "-o", command[-1]]
        if (subprocess.run([*compiler, "-x", "c", "-"], input=b"int main(void) { return 0; }").returncode
                or subprocess.run(command).returncode and subprocess.run(command := command[2:]).returncode):
            self.skipTest("needs ThreadSanitizer")
        parts = "api base discover frame host model planner pmu source uncore".split()
        sources = [path for part in parts for path in SOURCE.glob(f"src/{part}/*.c")]
        sources += SCRIPTED_HOST
        tool(*compiler, "-D_GNU_SOURCE", f"-I{BUILD}", f"-I{SOURCE}/src", f"-I{SOURCE}/tests", *sources,
             SOURCE / "tests/unit/test_api_threads.c", "-lsensors", "-lm")
        self.assertEqual(tool(*command), "0 wrong answers\n")

    @needs("groff")
    def test_each_function_has_a_clean_manual_page(self):
        pages = sorted(SOURCE.glob("man/*.3"))
        named = "".join(page.read_text().split(".SH")[1] for page in pages)
        self.assertEqual(set(re.findall(r"pcmtop_\w+", named)), FUNCTIONS)
        self.assertEqual(subprocess.run(["groff", "-t", "-man", "-ww", "-z", *pages], capture_output=True).stderr, b"")


if __name__ == "__main__":
    unittest.main()
