"""-listen, end to end on loopback."""

import http.client
import os
import re
import resource
import socket
import subprocess
import unittest

import harness
from fleet import needs, parse_metrics, tool
from harness import PATIENCE_S, SMALL, wait_for

GET = b"GET /metrics HTTP/1.1\r\nHost: x\r\n\r\n"


def free_port(host="127.0.0.1"):
    with socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        return probe.getsockname()[1]


class Exporter(unittest.TestCase):
    def start(self, *words, machine=SMALL, host="127.0.0.1", listen="{}", delay="0.05", **more):
        self.address = host, free_port(host)
        self.process = subprocess.Popen(
            **harness.command([delay, "-listen=" + listen.format(self.address[1]), *words], machine),
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **more)
        self.addCleanup(self.stop, self.process)
        while "serving" not in (line := self.process.stderr.readline()):
            self.assertTrue(line, "it ended without serving")
        return line

    def stop(self, process):
        """Its further notes. It must end cleanly, clients or not."""
        if process.returncode is None:
            process.terminate()
            out, notes = process.communicate(timeout=PATIENCE_S)
            self.assertEqual((process.returncode, out), (0, ""), notes)
            return notes

    def fetch(self, path="/metrics", method="GET"):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        connection.request(method, path)
        response = connection.getresponse()
        return response, response.read().decode()

    def scrape(self):
        return parse_metrics(self.fetch()[1])

    def series(self, *words, **more):
        self.start(*words, **more)
        values = wait_for(lambda: (now := self.scrape())["pcmtop_samples_total"] and now)
        self.stop(self.process)
        return values

    def connect(self, data=b""):
        client = socket.socket()
        self.addCleanup(client.close)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        client.settimeout(PATIENCE_S)
        client.connect(self.address)
        client.sendall(data)
        return client

    def test_nodes_have_families_of_their_own_that_add_up_to_the_sockets(self):
        values = self.series("-by=node")
        nodes, sockets = ([value for name, value in values.items() if name.startswith(family + "{")]
                          for family in ("pcmtop_per_node_instructions_total", "pcmtop_instructions_total"))
        self.assertGreater(sum(sockets), 0)
        self.assertAlmostEqual(sum(nodes) / sum(sockets), 1, 6)

    def test_energy_advances_at_most_once_a_second(self):
        self.start("-e", "power/event=2,name=raw/")
        seconds = 'pcmtop_measured_seconds_total{metric="package_watts",socket="0"}'
        energy = 'pcmtop_package_joules_total{socket="0"}', 'pcmtop_dram_joules_total{socket="0"}'
        seen = {}

        def watch():
            values = self.scrape()
            if seconds in values:
                served = [values[series] for series in (*energy, 'pcmtop_event_total{event="raw",socket="0"}')]
                self.assertEqual(seen.setdefault(values[seconds], served), served)
            return len(seen) == 3

        wait_for(watch, "three values of energy")
        first, second, third = seen
        self.assertGreater(min(second - first, third - second), 0.999)
        self.assertAlmostEqual((seen[third][0] - seen[first][0]) / (third - first), 100, delta=0.5)

    def assert_still_sampling(self):
        first = self.scrape()["pcmtop_samples_total"]
        wait_for(lambda: self.scrape()["pcmtop_samples_total"] > first + 2, "more samples")

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def test_any_two_scrapes_give_the_right_ratios(self):
        self.start()
        before = wait_for(lambda: (now := self.scrape())["pcmtop_samples_total"] and now)
        after = wait_for(lambda: (now := self.scrape())["pcmtop_samples_total"] > 20 + before["pcmtop_samples_total"]
                         and now)

        def ratio(top, bottom):
            return (after[top] - before[top]) / (after[bottom] - before[bottom])

        self.assertAlmostEqual(ratio('pcmtop_ipc_instructions_total{socket="0"}',
                                     'pcmtop_ipc_cycles_total{socket="0"}'), 0.9, delta=0.01)
        self.assertAlmostEqual(ratio('pcmtop_read_bytes_total{socket="1"}',
                                     'pcmtop_measured_seconds_total{metric="read_bytes_per_s",socket="1"}') / 3e9,
                               1, delta=0.01)

    def test_the_default_series_do_not_grow_with_the_cpus(self):
        self.assertEqual(len(self.series()), 2 * 27 + 3)
        self.assertEqual(len(self.series(machine="2x64x2x8")), 2 * 27 + 3)

    def test_options_choose_the_series(self):
        def names(*words):
            return {series for series in self.series("-show=ipc", *words) if "instructions" in series}

        total, cpu = "pcmtop_ipc_instructions_total", "pcmtop_per_cpu_ipc_instructions_total"
        sockets = {total + '{socket="0"}', total + '{socket="1"}'}
        self.assertEqual(names(), sockets)
        self.assertEqual(names("-nsys"), sockets)
        self.assertEqual(names("-ns"), {total})
        self.assertEqual(names("-yc", "5"), sockets | {cpu + '{socket="1",core="0",cpu="5"}'})
        self.assertEqual(names("-cpus=0-3"), {total + '{socket="0"}'})
        self.assertEqual(len(names("-ns", "-nsys")), 8)
        self.assertIn('pcmtop_per_channel_read_bytes_total{socket="1",channel="1"}', self.series("-memory"))
        self.assertFalse([series for series in self.series("-all", "-nc") if "cpu=" in series])

    def test_events_need_no_code_and_come_once(self):
        event = "cpu/event=0xc0,umask=0/"
        values = self.series("-show=ipc", "-e", event, "-e", "uncore_imc/cas_count_read/", "-e", "cpu/event=0x3c/")
        self.assertGreater(values[f'pcmtop_event_total{{event="{event}",socket="0"}}'], 0)
        self.assertIn(f'pcmtop_measured_seconds_total{{metric="{event}",socket="0"}}', values)

    def test_only_a_commands_own_figures_carry_its_pid(self):
        values = self.series("-attach", "--", "sh", "-c", "trap 'exit 0' TERM; while :; do sleep 0.1; done")
        self.assertTrue([series for series in values if re.fullmatch(r'pcmtop_cycles_total{pid="\d+"}', series)])
        self.assertIn('pcmtop_read_bytes_total{socket="0"}', values)
        self.assertTrue([series for series in values if 'scope="the command' in series])

    def test_without_counters_there_are_no_zeros(self):
        values = self.series(machine="1x2x1x1,bare,virtual")
        self.assertFalse([series for series in values if re.search("ipc|loss|bytes", series)])
        self.assertGreater(values['pcmtop_missing_figures{reason="hypervisor"}'], 0)

    @needs("promtool")
    def test_promtool_passes_the_metrics(self):
        self.start("-all", "-e", "cpu/event=0xc0,umask=0/")
        wait_for(lambda: self.scrape()["pcmtop_samples_total"])
        tool("promtool", "check", "metrics", input=self.fetch()[1])

    def test_paths_and_methods(self):
        self.assertIn("http://127.0.0.1:", self.start())
        response, _ = self.fetch("/metrics?x=1")
        self.assertEqual(response.getheader("Content-Type"), "text/plain; version=0.0.4; charset=utf-8")
        self.assertEqual(self.fetch(method="HEAD")[0].status, 200)
        self.assertEqual(self.fetch("/")[0].status, 404)
        self.assertIn(self.fetch(method="POST")[0].status, (405, 501))
        old = self.connect(b"GET /metrics HTTP/1.0\r\n\r\n")
        old.shutdown(socket.SHUT_WR)
        with old.makefile() as reply:
            self.assertRegex(reply.read(), r"\npcmtop_info.* 1\n\Z")

    def test_it_listens_on_loopback_alone(self):
        self.start(listen=" LocalHost : {} ")
        with open("/proc/net/tcp") as table:
            self.assertIn(f" 0100007F:{self.address[1]:04X} 00000000:0000 0A ", table.read())

    def test_ipv6(self):
        try:
            free_port("::1")
        except OSError:
            self.skipTest("needs IPv6")
        self.assertIn("pcmtop_samples_total", self.series(host="::1", listen="[::1]:{}"))

    def test_a_bad_address_is_bad_usage(self):
        for text, fault in {"0": "port", "65536": "port", "http": "port", "-1": "port", "127.0.0.1": "port",
                            "127.0.0.1:": "port", ":9738": "which address", "::1:9738": "brackets", "[::1]": "port",
                            "[::1:9738": "IP address", "[]:9738": "IP address", "127.0.0.256:9738": "IP address",
                            "9" * 200: "too long"}.items():
            result = harness.run(f"-listen={text}", "-i=1")
            self.assertEqual(result.returncode, 2, text)
            self.assertIn(fault, result.stderr)

    def test_a_port_in_use_is_an_error(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            result = harness.run(f"-listen={port}")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"cannot listen on 127.0.0.1:{port}: Address already in use", result.stderr)

    def test_oversized_and_broken_requests_are_refused(self):
        self.start()
        for request in (b"GET /" + b"x" * 20000, GET[:-2] + b"X: y\r\n" * 3000, b"\0\xff\r\n\r\n",
                        GET[:-2] + b"Content-Length: 1000000000\r\n\r\n"):
            self.assertRegex(self.connect(request).recv(100), rb"^HTTP/1.1 4")
        self.assertIn(b"200 OK", self.connect(GET + b"x" * 30000).recv(100))
        self.assert_still_sampling()

    def test_idle_clients_are_capped_and_timed_out(self):
        self.start()
        at_rest = self.descriptors()
        clients = [self.connect(GET[:index % 20]) for index in range(200)]
        self.assert_still_sampling()
        self.assertLessEqual(self.descriptors(), at_rest + 64 + 2)
        self.assertEqual(clients[-20].recv(1), b"")
        wait_for(lambda: self.descriptors() == at_rest, "the last to be let go")

    def test_readers_that_stall_or_leave_do_not_stop_a_large_machine(self):
        self.start("-all", delay="0.3", machine="8x64x2x8")
        wait_for(lambda: self.scrape()["pcmtop_samples_total"])
        clients = [self.connect(GET) for _ in range(70)]
        for client in clients[:10]:
            client.recv(1)
            client.close()
        self.assert_still_sampling()
        self.assertEqual(len([series for series in self.scrape() if "per_cpu_ipc_cycles" in series]), 1024)

    def test_out_of_descriptors_it_says_so_once_and_samples_on(self):
        self.start()
        self.scrape()
        resource.prlimit(self.process.pid, resource.RLIMIT_NOFILE, (self.descriptors() + 4,) * 2)
        for _ in range(20):
            self.connect()
        self.assert_still_sampling()
        self.assertRegex(self.stop(self.process), r"\A.*cannot accept a client: Too many open files.*\n\Z")

    def test_under_a_low_limit_clients_leave_descriptors_for_counters(self):
        self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
        for _ in range(40):
            self.connect()
        self.assert_still_sampling()
        self.assertLess(self.descriptors(), 26)
        self.assertEqual(self.stop(self.process), "")


if __name__ == "__main__":
    unittest.main()
