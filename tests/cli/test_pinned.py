"""What each output prints for the recordings that never change. Scripts depend on every byte of it.

After a change that is meant, run this with PIN=1, and read the difference with xzdiff before you commit it.
"""

import lzma
import os
import re
import socket
import subprocess
import unittest
import urllib.request

import harness
from harness import PATIENCE_S, SOURCE

DATA = SOURCE / "tests/data"
RECORDINGS = {
    "demo": ["-demo", "-i=16"],
    "v1-process": [f"-replay={DATA}/v1-process.pcmtop"],
    "v1-tasks": [f"-replay={DATA}/v1-tasks.pcmtop"],
}
LOGS = ["-b", "-b -all", "-b -memory", "-b -tasks", "-b -show=ipc,retiring -ns", "-csv", "-csv -all", "-csv -memory",
        "-csv -show=ipc,retiring -yc 1", "-json -i=2", "-json -all -tasks -i=2"]
PAGES = ["", "-all", "-memory"]
TRIES = 20


def log_of(recording, options):
    words = options.split()
    if any(word.startswith("-i=") for word in words):
        recording = [word for word in recording if not word.startswith("-i=")]
    result = harness.run(*recording, *words, "-silent", machine=None)
    return f"{result.stdout}{result.stderr}status {result.returncode}\n"


def scrape_at_once(words):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([harness.PCMTOP, *words, f"-listen={port}"], stderr=subprocess.PIPE, text=True) as process:
        try:
            if not any("serving" in line for line in process.stderr):
                return f"status {process.wait()}\n"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE_S) as response:
                return response.read().decode()
        except OSError:
            return ""
        finally:
            process.terminate()


def first_page_of(recording, options):
    """The page after one sample. A replay keeps its own pace, so a scrape that comes late is tried again."""
    for _ in range(TRIES):
        page = scrape_at_once([*recording, *options.split()])
        if page.startswith("status") or "\npcmtop_samples_total 1\n" in page:
            return re.sub(r'version="[^"]*"', 'version=""', page)
    raise AssertionError("no scrape came before the second sample")


class Pinned(unittest.TestCase):
    def compare(self, name, sections):
        path = DATA / f"pinned/{name}.xz"
        if os.environ.get("PIN"):
            whole = "".join(f"=== {title}\n{text}" for title, text in sections.items())
            path.write_bytes(lzma.compress(whole.encode()))
        _, *parts = re.split(r"(?m)^=== (.*)\n", lzma.decompress(path.read_bytes()).decode())
        pinned = dict(zip(parts[::2], parts[1::2]))
        self.assertEqual(list(pinned), list(sections))
        for title, text in sections.items():
            with self.subTest(f"{name} {title}"):
                for line, wanted in zip(text.splitlines(), pinned[title].splitlines()):
                    self.assertTrue(line == wanted, f"\n{line[:2000]}\nis not\n{wanted[:2000]}")
                self.assertEqual(len(text), len(pinned[title]))

    def test_logs(self):
        for name, recording in RECORDINGS.items():
            self.compare(f"{name}.logs", {options: log_of(recording, options) for options in LOGS})

    def test_metrics_pages(self):
        for name, recording in RECORDINGS.items():
            self.compare(f"{name}.pages", {f"-listen {more}": first_page_of(recording, more) for more in PAGES})
