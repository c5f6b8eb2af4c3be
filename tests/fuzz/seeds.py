"""Usage: seeds.py TARGET FOLDER. Writes a fuzzer's first inputs; $BUILD has the programs."""

import dataclasses
import re
import struct
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "support"), str(TESTS / "testbed")]

import harness  # noqa: E402
import recording as container  # noqa: E402
from describe import Pmu  # noqa: E402
from machines import MACHINES  # noqa: E402


def options():
    names = re.findall(r'(?:FLAG|VALUE|OPTIONAL)\("([^"]+)"', (harness.SOURCE / "src/app/options.c").read_text())
    for name in names:
        yield from (f"pcmtop\n-{name}", f"pcmtop\n0.5\n--{name}=1\n/csv")
    yield from ("pcmtop-memory\n500 ms\n-yc\n0-3,8\n-show=ipc, L3LOSS\n-e\ncpu/event=1/", "pcmtop\n-attach\n--\nls\n-l",
                'pcmtop\n-csv="a b"\n-json\n-cpus=1\n-i=3\n-record=r\n-tasks', "pcmtop\n-demo\n-listen=[::1]:9\n1e-3s")


def cpu_list():
    return ["0", "0-3,8\n", " 1 - 2 , 8191", "", "0-8191"]


def expression():
    return ["a - b", "a * min(1, b / (a + 6 * b))", "either(b, 120e-9 * seconds) * -a", "max(0, (a - 0.3) / .7)"]


def task_stat():
    return [Path("/proc/self/stat").read_text(), ") S 1 (", ""]


def sysfs_pmu():
    tree = ("pmu/p/format/event config:0-7,32-35\npmu/p/format/umask config:8-15\npmu/p/format/edge config2:18\n"
            "pmu/p/events/read event=0x04,umask=3,edge\npmu/p/events/read.scale 6.103515625e-5\n"
            "pmu/p/events/read.unit MiB\npmu/p/events/e config1=2\npmu/p/events/e.scale 2.3e-10\n"
            "pmu/p/events/e.unit Joules")
    return [f"{terms}\n{tree}" for terms in ("read", "e", "event=0x1ff, umask=2,edge", "read,config=7", "p_12")]


def event():
    return ["cpu/event=0xd1,umask=0x20,cmask=1,edge/", "cache-misses:u", "uncore_imc/cas_count_read/", "r20d1",
            "L2_RQSTS:RFO_HIT:RFO_MISS:k", "power/energy-pkg/\nuncore_imc_1/event=4,name=a/", "cpu/config=0xc0/k",
            "skx::INST_RETIRED.ANY_P:c=2\ninstructions\ncontext-switches", "cstate_core/c6-residency/"]


def topology(m):
    family, model, stepping = m.signature
    yield (f"/proc/cpuinfo vendor_id: {'GenuineIntel' if m.vendor == 'intel' else 'AuthenticAMD'}|cpu family: {family}|"
           f"model: {model}|model name: X|stepping: {stepping}|flags: fpu{' hypervisor' * m.virtual}|bogomips: 4000")
    yield "/proc/stat cpu  1|" + "".join(f"cpu{cpu} 1 0 2 3 0 0 0 0 0 0|" for cpu in range(m.cpus))
    yield "/sys/firmware/dmi/entries/17-0/raw \x11(" + "." * 30 + "\x7f\x09......"
    yield from (f"cpu/online 0-{m.cpus - 1}", f"cpu/present 0-{m.cpus}", f"cpu/cpu{m.cpus}/node0",
                "node/node0/cpumap 3",
                f"node/node1/cpulist 2-{m.cpus}", "/proc/sys/kernel/nmi_watchdog 1", "/proc/sys/kernel/hostname h",
                "sensor/coretemp/0/Package_id_0 50000", "sensor/coretemp/0/Core_0 40000", "sensor/k10temp/195/Tctl 1")
    for cpu in range(m.cpus):
        first = cpu - cpu % m.threads
        files = {"topology/physical_package_id": m.socket_of(cpu), "topology/core_id": m.core_of(cpu),
                 "topology/thread_siblings_list": f"{first}-{first + m.threads - 1}", "cache/index0/level": 3}
        yield from (f"cpu/cpu{cpu}/{name} {text}" for name, text in files.items())


def machine():
    for number, m in enumerate(MACHINES):
        m = dataclasses.replace(m, cores=min(m.cores, 8 if m.sockets == 1 else m.dies))
        lines = [chr(64 + number % 16), *topology(m)]
        for kind, pmu in enumerate(part for part in m.parts(m) if isinstance(part, Pmu)):
            if re.search(r"_([2-9]|\d\d)$", pmu.name):
                continue
            owners = ",".join(str(cpu) for cpu, domain in enumerate(pmu.domains)
                              if domain >= 0 and domain not in pmu.domains[:cpu])
            mask = {"core": {}, "msr": {}, "big": {"cpus": owners}, "small": {"cpus": owners}}
            files = {"type": 4 + kind} | mask.get(pmu.kind, {"cpumask": owners}) | pmu.files
            lines += (f"pmu/{pmu.name}/{name} {text}" for name, text in files.items())
        yield "\n".join(lines)
    yield ("I\n/proc/cpuinfo CPU implementer: 0x41\ncpu/online 0-1\ncpu/cpu0/regs/identification/midr_el1 0x410fd0c0\n"
           "cpu/cpu0/acpi_cppc/nominal_freq 3000\npmu/armv8_pmuv3_0/cpus 0-1\npmu/armv8_pmuv3_0/type 8\n"
           "pmu/armv8_pmuv3_0/caps/slots 0x8\npmu/armv8_pmuv3_0/format/event config:0-15\n"
           "pmu/armv8_pmuv3_0/events/cpu_cycles event=0x11\npmu/armv8_pmuv3_0/events/inst_retired event=0x8")


def ring():
    """Each type of record at several lengths, as perf_event_header and words."""
    return [struct.pack(f"=IHH{words}Q", kind, 0x2000 * (words % 2), 8 + 8 * words, *[2] * words) * 2
            for kind in range(1, 17) for words in (2, 3, 5, 6, 7, 8)]


def bare_records(data):
    for mark, content in container.unpack(data)[:5]:
        for number, (tag, body) in enumerate(container.split(content)):
            yield b"\n@@" + (b"+" if number else mark[1:2]) + tag + body


def recording():
    files = [path.read_bytes() for path in sorted(TESTS.glob("data/v*.pcmtop"))]
    for shape, *words in (("1x1x1x1", "-show=ipc,peak_share"), ("2x1x2x1,offline", "-all"), ("1x2x1x0,bare", "-cpus=1"),
                          ("1x1x1x1", "-show=c1", "-e", "cache-misses")):
        with tempfile.NamedTemporaryFile() as file:
            harness.output("1ms", "-i=2", f"-record={file.name}", *words, machine=shape)
            files.append(file.read())
    for data in files:
        yield from (b"\x00" + data, b"\x41" + data)
        yield from (bytes([choice]) + b"".join(bare_records(data)) for choice in (0, 4, 17, 18, 14, 80, 96))


if __name__ == "__main__":
    target, folder = sys.argv[1:]
    for index, seed in enumerate(globals()[target]()):
        (Path(folder) / str(index)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
