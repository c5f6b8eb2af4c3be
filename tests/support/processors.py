"""Processors for the scripted host. Event codes are from the vendors' lists, and never from pcmtop's tables."""

import json

import harness

PMUS = "/sys/bus/event_source/devices"
CPUS = "/sys/devices/system/cpu"

INTEL = {
    "cycles": 0x3C, "instructions": 0xC0, "ref-cycles": 0x300, "cache-references": 0x4F2E, "cache-misses": 0x412E,
    "cycle_activity.stalls_l2_miss": 0x050005A3, "cycle_activity.stalls_l3_miss": 0x060006A3,
    "memory_activity.stalls_l2_miss": 0x05000547, "memory_activity.stalls_l3_miss": 0x09000947,
    "mem_load_retired.l2_hit": 0x02D1, "mem_load_retired.l3_hit": 0x04D1, "mem_load_retired.l2_miss": 0x10D1,
    "mem_load_retired.l3_miss": 0x20D1, "topdown.slots_p": 0x01A4, "topdown.backend_bound_slots": 0x02A4,
    "uops_retired.slots": 0x02C2, "idq_uops_not_delivered.core": 0x019C, "int_misc.uop_dropping": 0x10AD,
}
AMD = {
    "ls_not_halted_cyc": 0x76, "ex_ret_instr": 0xC0, "ex_no_retire.load_not_complete": 0xA2D6,
    "ex_no_retire.not_complete": 0x02D6, "de_no_dispatch_per_slot.backend_stalls": 0x100001EA0,
    "de_no_dispatch_per_slot.no_ops_from_frontend": 0x1000001A0,
}
# The mask bits of ls_dmnd_fills_from_sys, which add up.
FILLS = {"local_l2": 0x01, "local_ccx": 0x02, "near_cache": 0x04, "dram_io_near": 0x08, "far_cache": 0x10,
         "dram_io_far": 0x40}
ARM = {
    "inst_retired": 0x08, "br_mis_pred": 0x10, "cpu_cycles": 0x11, "l2d_cache": 0x16, "l2d_cache_refill": 0x17,
    "stall_backend": 0x24, "ll_cache_rd": 0x36, "ll_cache_miss_rd": 0x37, "op_retired": 0x3A, "op_spec": 0x3B,
    "stall_slot_backend": 0x3D, "stall_slot_frontend": 0x3E, "stall_slot": 0x3F, "cnt_cycles": 0x4004,
    "stall_backend_mem": 0x4005,
}
NOT_ON_N1 = {"op_retired", "op_spec", "stall_slot_backend", "stall_slot_frontend", "stall_slot", "cnt_cycles",
             "stall_backend_mem"}
N1, V1, N2, V2, N3, V3 = 0xD0C, 0xD40, 0xD49, 0xD4F, 0xD8E, 0xD84


class Processor:
    """One socket. Every CPU counts at the same rates; CPU 0 is busy a quarter of the time, says the scheduler."""

    def __init__(self, words, core, counters, cores=1, threads=1):
        self.words = f"1x{cores}x{threads}x0,bare,{words}"
        self.core = core
        self.lines = []
        self.pmu(core, counters=counters, domain="cpu")

    def file(self, path, text):
        self.lines.append(f"file\t{path}\t{text}")
        return self

    def pmu(self, name, rates=None, counters=4, domain="socket", aliases=None):
        self.lines.append(f"pmu\t{name}\t{domain}\t{counters}")
        for alias, config in (aliases or {}).items():
            self.file(f"{PMUS}/{name}/events/{alias}", f"config={config:#x}")
        return self.count(rates or {}, name)

    def count(self, rates, pmu=None):
        """`rates` has counts a second by config."""
        self.lines += [f"rate\t{pmu or self.core}\t{config:#x}\t{rate!r}" for config, rate in rates.items()]
        return self

    def memory(self, mt_per_s):
        """As udev publishes it; the firmware's own table is made too short to have a speed."""
        self.file("/sys/firmware/dmi/entries/17-0/raw", "-")
        return self.file("/run/udev/data/+dmi:id", f"E:MEMORY_DEVICE_0_CONFIGURED_SPEED_MTS={mt_per_s}||")

    def options(self):
        return {"machine": self.words, "env": {"DESCRIBED": "\n".join(self.lines)}}

    def run(self, *words):
        return harness.run(*words, **self.options())

    def text(self, *words):
        return " ".join(harness.output(*words, **self.options()).split())

    def sample(self, *words, delay=0.05):
        """One sample of every metric, or of what the words ask for."""
        return harness.json_samples(delay, "-i=1", *(words or ["-all"]), **self.options())[0]

    def default_sample(self, delay=0.05):
        return self.sample("-silent", delay=delay)

    def doctor(self):
        return json.loads(harness.output("-doctor", "-json", **self.options()))


def x86(processor, vendor, family, model, brand, guest, ghz):
    fields = {"vendor_id": vendor, "cpu family": family, "model": model, "model name": brand,
              "flags": "fpu hypervisor" if guest else "fpu", "bogomips": ghz * 2000}
    return processor.file("/proc/cpuinfo", "".join(f"{name} : {value}|" for name, value in fields.items()))


def intel(model, counts=None, guest=False, family=6, counters=8, threads=1, core="cpu"):
    processor = Processor("intel", core, counters, threads=threads)
    x86(processor, "GenuineIntel", family, model, "Intel(R) Xeon(R)", guest, 2.0)
    return processor.count({INTEL.get(name, name): rate for name, rate in (counts or {}).items()})


def amd(family, model, brand, counts=None, guest=False, counters=6, ghz=2.25, vendor="AuthenticAMD", watchdog=True):
    """Bare metal has the msr PMU's twins of cycles and instructions."""
    counts = counts or {}
    processor = Processor("amd,watchdog" if watchdog else "amd", "cpu", counters)
    x86(processor, vendor, family, model, brand, guest, ghz)
    processor.count({AMD.get(name, name): rate for name, rate in counts.items() if "_fills_" not in str(name)})
    fills = {bit: counts.get(f"ls_dmnd_fills_from_sys.{source}", 0) for source, bit in FILLS.items()}
    totals = {mask << 8 | 0x43: sum(rate for bit, rate in fills.items() if bit & mask) for mask in range(256)}
    processor.count(totals)
    if not guest:
        rates = {1: counts.get("ls_not_halted_cyc", 0), 2: ghz * 1e9, 6: counts.get("ex_ret_instr", 0)}
        processor.pmu("msr", rates, counters=0, domain="cpu", aliases={"aperf": 1, "mperf": 2, "irperf": 6})
    return processor


def arm(part, counts=None, guest=False, counters=6, revision=3):
    processor = Processor("arm", "armv8_pmuv3_0", counters)
    processor.file("/proc/cpuinfo", "processor : 0|CPU implementer : 0x41|")
    processor.file(f"{CPUS}/cpu0/regs/identification/midr_el1", hex(0x410F0000 | part << 4 | revision))
    processor.file(f"{PMUS}/armv8_pmuv3_0/cpus", "0")
    for alias, config in ARM.items():
        if part != N1 or alias not in NOT_ON_N1:
            processor.file(f"{PMUS}/armv8_pmuv3_0/events/{alias}", f"config={config:#x}")
    if guest:
        processor.file("/sys/class/dmi/id/sys_vendor", "Amazon EC2")
        processor.file("/sys/class/dmi/id/product_name", "m7g.xlarge")
    return processor.count({ARM.get(name, name): rate for name, rate in (counts or {}).items()})


def both_losses(place):
    return place["l3_loss"] + (place.get("l2_loss") or 0)


def state(sample, key):
    """As -doctor -json says it: measured, estimated, or the reason that the system's figure is missing."""
    system = sample["system"]
    if system.get(key) is not None:
        return "estimated" if key in system.get("estimated", ()) else "measured"
    return system.get("missing", {}).get(key) or sample["absent"][key]
