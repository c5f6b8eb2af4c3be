"""The built libraries as a caller meets them."""

import re
import subprocess
import tempfile
import unittest

from fleet import EXAMPLES, LIBS, build_examples, needs, tool
from harness import BUILD, SOURCE

HEADER = SOURCE / "src/pcmtop.h"
SHARED, STATIC = LIBS / "libpcmtop.so", BUILD / "libpcmtop.a"
FUNCTIONS = set(re.findall(r"\b(pcmtop_\w+)\(", HEADER.read_text()))
SANITIZED = re.search(r"^CFLAGS =.*-fsanitize", (BUILD / "Makefile").read_text(), re.M)
ordinary_build = unittest.skipIf(SANITIZED or not SHARED.exists(), "needs a shared build without sanitizers")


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

    @ordinary_build
    def test_the_examples_give_a_figure_or_say_why_not(self):
        for name, command in build_examples(self.folder).items():
            with self.subTest(name):
                result = subprocess.run(command, capture_output=True, text=True, timeout=120)
                if result.returncode:
                    self.assertRegex(result.stderr, r"\A(IPC is missing: \w|.*(denied|perf_event_open).*\n\w)")
                else:
                    self.assertRegex(result.stdout, r"(?m)^(IPC|ipc|cpu_share) +\d")

    @unittest.skipIf(SANITIZED, "the ordinary build does this")
    def test_threads_are_clean_under_thread_sanitizer(self):
        # Its runtime cannot start under some kernels' address randomisation.
        run = ["setarch", "-R", f"{self.folder}/threads"]
        compiler = ["cc", "-fsanitize=thread", "-g1", "-o", run[-1]]
        if (subprocess.run([*compiler, "-x", "c", "-"], input=b"int main(void) { return 0; }").returncode
                or subprocess.run(run).returncode and subprocess.run(run := run[2:]).returncode):
            self.skipTest("needs ThreadSanitizer")
        parts = "api base frame host machine metric plan pmu uncore".split()
        sources = [path for part in parts for path in SOURCE.glob(f"src/{part}/*.c")]
        sources += [SOURCE / f"tests/support/scripted_{name}.c" for name in ("counters", "host", "machine")]
        tool(*compiler, "-D_GNU_SOURCE", f"-I{BUILD}", f"-I{SOURCE}/src", f"-I{SOURCE}/tests", *sources,
             SOURCE / "tests/test_api_threads.c", "-lsensors", "-lm")
        self.assertEqual(tool(*run), "0 wrong answers\n")

    @needs("groff")
    def test_each_function_has_a_clean_manual_page(self):
        pages = sorted(SOURCE.glob("man/*.3"))
        named = "".join(page.read_text().split(".SH")[1] for page in pages)
        self.assertEqual(set(re.findall(r"pcmtop_\w+", named)), FUNCTIONS)
        self.assertEqual(subprocess.run(["groff", "-t", "-man", "-ww", "-z", *pages], capture_output=True).stderr, b"")


if __name__ == "__main__":
    unittest.main()
