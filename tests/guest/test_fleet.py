"""The exporter under real Prometheus and systemd, and the library's examples, on modelled servers."""

import json
import re
import shlex
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from fleet import build_examples, needs, parse_metrics, tool  # noqa: E402
from harness import BUILD, PCMTOP, SOURCE  # noqa: E402

PRELUDE = """
cd $OUT; cp $TRUTH truth
patiently() { for try in $(seq 400); do "$@" && return; sleep 0.3; done; echo "gave up on $*" >&2; exit 1; }
scrape() { busybox wget -q -O "$1" http://127.0.0.1:9738/metrics 2>/dev/null && grep -q "$2" "$1"; }
record() { name=$1; shift; "$@" >$name 2>$name.err; echo $? >$name.status; }
"""
NOBODY = "setpriv --reuid=65534 --clear-groups"


class Fleet(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name)
        self.out.chmod(0o755)

    def boot(self, machine, script):
        tool(SOURCE / "tests/testbed/run", machine, "--timeout=500", "--out", self.out, "--",
             "sh", "-c", PRELUDE + script)
        return json.loads(self.read("truth"))

    def read(self, name):
        return (self.out / name).read_text()

    def assert_close(self, value, truth, what=None):
        self.assertAlmostEqual(float(value), truth, delta=0.03 * truth, msg=what)

    @needs("prometheus", "promtool")
    def test_prometheus_and_the_rules_give_the_truth(self):
        (self.out / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": "3s", "scrape_timeout": "3s", "evaluation_interval": "3s"},
            "rule_files": [f"{SOURCE}/contrib/*.yml"],
            "scrape_configs": [{"job_name": "pcmtop", "static_configs": [{"targets": ["127.0.0.1:9738"]}]}]}))
        truth = self.boot("skylake", f"""
            {PCMTOP} -listen=9738 -silent & exporter=$!
            prometheus --config.file=prometheus.yml --storage.tsdb.path=/run/tsdb \
                --web.listen-address=127.0.0.1:9090 2>prometheus.log &
            ask() {{ busybox wget -q -O answer --post-data "query=$1" http://127.0.0.1:9090/api/v1/query 2>/dev/null &&
                     grep -q value answer; }}
            patiently ask 'count_over_time(instance:pcmtop_total_bytes:rate5m[5m]) > 2'
            ask '{{__name__=~"(instance|socket):pcmtop.*"}}'
            scrape metrics ipc; kill $exporter; wait $exporter""")
        tool("promtool", "check", "metrics", input=self.read("metrics"))
        recorded = {(row["metric"]["__name__"], row["metric"].get("socket")): row["value"][1]
                    for row in json.loads(self.read("answer"))["data"]["result"]}
        rules = {key: f"{key}:ratio_rate5m" for key in ("ipc", "l2_loss", "l3_loss", "util", "peak_share")}
        rules |= {f"{way}_bytes_per_s": f"{way}_bytes:rate5m" for way in ("read", "write", "total")}
        for key, rule in rules.items():
            self.assert_close(recorded[f"instance:pcmtop_{rule}", None], truth["system"][key], key)
            for socket in truth["sockets"]:
                self.assert_close(recorded[f"socket:pcmtop_{rule}", str(socket["socket"])], socket[key], key)

    @needs("promtool")
    def test_estimates_core_types_and_cgroups_are_labelled(self):
        self.boot("alderlake-n", f"""
            mkdir '/sys/fs/cgroup/a"b\\c'
            {PCMTOP} 0.3 -i=5 -listen=9738 -silent '-cgroup=a"b\\c' & patiently scrape cgroup ipc; wait""")
        self.assertIn(r'pcmtop_ipc_cycles_total{socket="0",cgroup="a\"b\\c"}', parse_metrics(self.read("cgroup")))
        for machine in "meteorlake", "zen3", "sandybridge":
            self.boot(machine, f"{PCMTOP} 0.5 -i=5 -all -listen=9738 -silent & patiently scrape {machine} ipc; wait")
        for name in "cgroup", "meteorlake", "zen3", "sandybridge":
            tool("promtool", "check", "metrics", input=self.read(name))
        self.assertIn('pcmtop_per_type_ipc_cycles_total{type="P-core"}', parse_metrics(self.read("meteorlake")))
        self.assertIn('pcmtop_l3_loss_cycles_total{socket="0",estimated="true"}', parse_metrics(self.read("zen3")))

    @needs("javac")
    def test_the_examples_print_the_truth_or_a_clear_error(self):
        examples = {name: shlex.join(command) for name, command in build_examples(self.out).items()}
        script = "".join(f"record {name}.root taskset -c 2 {command}; record {name}.user {NOBODY} {command}\n"
                         for name, command in examples.items())
        truth = self.boot("skylake", f"""{script}
            sysctl -q kernel.perf_event_paranoid=2
            record region.own {NOBODY} taskset -c 2 {examples["region"]}""")
        for name in "ipc", "python", "java":
            printed = re.fullmatch(r"IPC ([\d.]+)\n", self.read(f"{name}.root"))
            self.assert_close(printed[1], truth["system"]["ipc"], name)
        for name, note in ("region.root", ""), ("region.own", r" \(user mode only\)"):
            self.assert_close(re.search(rf"(?m)^ipc +([\d.]+){note}$", self.read(name))[1], truth["cpus"][2]["ipc"])
        for name in examples:
            self.assertEqual((self.read(f"{name}.user"), self.read(f"{name}.user.status")), ("", "1\n"))
            self.assertRegex(self.read(f"{name}.user.err"), r"\A.*denied.*perf_event_paranoid is 3\n.*sudo.*\n\Z")

    @needs("/lib/systemd/systemd")
    def test_the_unit_works_and_could_not_do_with_less(self):
        unit = re.sub(r"ExecStart=\S+", "ExecStart=/usr/local/bin/pcmtop", (BUILD / "pcmtop.service").read_text())
        (self.out / "pcmtop.service").write_text(unit)
        # systemd is the first process of a namespace, and starts nothing else.
        truth = self.boot("skylake", f"""
            cp {PCMTOP} /usr/local/bin/; units=/etc/systemd/system; cp pcmtop.service $units
            mkdir $units/pcmtop.service.d; ln -s /dev/null $units/systemd-tmpfiles-setup.service
            printf '[Unit]\\nDefaultDependencies=no\\n[Service]\\nStandardOutput=append:/run/log\\n' \
                >$units/pcmtop.service.d/test.conf
            echo 'ARGS="0.5 -listen=9738 -e INST_RETIRED:ANY_P"' >/etc/default/pcmtop
            under_systemd() {{
                rm -rf /run/systemd /run/log
                container=test unshare -pfm --mount-proc /lib/systemd/systemd --unit=pcmtop.service >/dev/null 2>&1 &
                patiently "$@"
                kill -KILL $(cat /proc/$!/task/$!/children); wait $! || true
            }}
            under_systemd scrape level3 ipc
            cp {SOURCE}/contrib/perfmon-only.conf $units/pcmtop.service.d
            under_systemd grep -qs 'paranoid is 3' /run/log
            sysctl -q kernel.perf_event_paranoid=2
            under_systemd scrape level2 ipc
            record nothing {NOBODY} pcmtop -i=1 -listen=9738""")
        self.assertIn("perf_event_paranoid is 2", self.read("nothing.err"))
        for name in "level3", "level2":
            values = parse_metrics(self.read(name))
            self.assert_close(values['pcmtop_ipc_instructions_total{socket="0"}'] /
                              values['pcmtop_ipc_cycles_total{socket="0"}'], truth["sockets"][0]["ipc"])
            # There is no udev here to publish the memory speed, as before systemd 248.
            self.assert_close(values['pcmtop_peak_used_bytes_total{socket="0"}'] /
                              values['pcmtop_peak_capacity_bytes_total{socket="0"}'], truth["sockets"][0]["peak_share"])
            for family in "read_bytes_total", "package_joules_total", "temperature_celsius":
                self.assertGreater(values[f'pcmtop_{family}{{socket="0"}}'], 0)


if __name__ == "__main__":
    unittest.main()
