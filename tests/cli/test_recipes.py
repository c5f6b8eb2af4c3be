"""The recipes in docs/logging.md, run as they stand there."""

import re
import shutil
import subprocess
import tempfile
import unittest

from harness import SOURCE, output

RECIPES = dict(re.findall(r"```(\w+)\n(.*?)```", (SOURCE / "docs/logging.md").read_text().split("## Recipes")[1], re.S))
SYSTEM_PYTHON = "/usr/bin/python3"


class Recipes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        output("0.2", "-i=3", "-csv=log.csv", "-json=log.json", cwd=cls.folder)
        output("0.05", "-i=3", "-memory", "-csv=memory.csv", cwd=cls.folder)

    def cook(self, program, language):
        return subprocess.run([program], input=RECIPES[language], cwd=self.folder, text=True, capture_output=True)

    def test_pandas(self):
        if (
            not shutil.which(SYSTEM_PYTHON)
            or "No module named" in (result := self.cook(SYSTEM_PYTHON, "python")).stderr
        ):
            self.skipTest("needs pandas")
        ipc, read = result.stdout.split()[-2:]
        self.assertAlmostEqual(float(ipc), 0.925)
        self.assertAlmostEqual(float(read), 6, delta=0.1)

    @unittest.skipUnless(shutil.which("gnuplot"), "needs gnuplot")
    def test_gnuplot(self):
        result = self.cook("gnuplot", "gnuplot")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"9000 \S*\*{20}")

    @unittest.skipUnless(shutil.which("jq"), "needs jq")
    def test_jq(self):
        self.assertEqual([line.split()[1] for line in self.cook("sh", "sh").stdout.splitlines()], ["6"] * 3)


if __name__ == "__main__":
    unittest.main()
