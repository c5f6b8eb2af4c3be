"""The Prometheus rules, the systemd unit and the bash completion."""

import re
import tempfile
import unittest
from pathlib import Path

import harness
from fleet import needs, tool
from harness import BUILD, SOURCE

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


class Service(unittest.TestCase):
    @needs("promtool")
    def test_promtool_passes_the_rules_and_their_tests(self):
        tool("promtool", "check", "rules", *SOURCE.glob("contrib/*.yml"))
        tool("promtool", "test", "rules", SOURCE / "tests/data/rules.test.yml")

    @needs("systemd-analyze")
    def test_the_unit_is_valid_and_hardened(self):
        with tempfile.TemporaryDirectory() as folder:
            unit = Path(folder, "pcmtop.service")
            unit.write_text(re.sub(r"ExecStart=\S+", f"ExecStart={harness.PCMTOP}", (BUILD / unit.name).read_text()))
            self.assertNotIn("pcmtop.service", tool("sh", "-c", 'systemd-analyze verify --man=no "$0" 2>&1', unit))
            tool("systemd-analyze", "security", "--offline=true", "--threshold=25", unit)


@unittest.skipUnless(BASH_COMPLETION.exists(), "needs bash-completion")
class Completion(unittest.TestCase):
    def offers(self, line):
        script = f"""
            . {BASH_COMPLETION}; . "$0"; compopt() {{ :; }}
            COMP_LINE=$1 COMP_POINT=${{#1}}; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _pcmtop pcmtop; printf '%s\\n' "${{COMPREPLY[@]}}"
        """
        words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
        return set(tool("bash", "-c", script, BUILD / "completions/pcmtop", line, *words, cwd=SOURCE).split())

    def test_it_knows_exactly_the_options_in_the_help(self):
        named = set(re.findall(r"(?<![\w-])-[a-z]+", harness.output("-help")))
        self.assertEqual({option.rstrip("=") for option in self.offers("pcmtop -")}, named)
        self.assertEqual(self.offers("pcmtop --doc"), {"--doctor"})

    def test_it_completes_values(self):
        self.assertEqual(self.offers("pcmtop -show=ipc,l3_l"), {"ipc,l3_loss"})
        self.assertEqual(self.offers("pcmtop -replay=LICEN"), {"LICENSE"})
        self.assertEqual(self.offers("pcmtop -listen="), set())
        self.assertIn("sleep", self.offers("pcmtop -i=3 -- slee"))


if __name__ == "__main__":
    unittest.main()
