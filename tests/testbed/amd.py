"""AMD PMUs. Names and sysfs files follow Linux; codes follow the event lists that AMD gives to perf."""

from dataclasses import replace

from describe import (Chip, Machine, Pmu, Source, box, core_pmu, formats, msr, of_channels, of_socket, power,
                      umask_bits)
from rates import Rate, Rates, both, part, total
from workload import Workload

CORES_PER_L3 = 2


def code(event: int, umask: int = 0) -> int:
    return event & 0xFF | event >> 8 << 32 | (umask & 0xFF) << 8 | umask >> 8 << 24


def complex_of(m: Machine, cpu: int) -> int:
    return m.core_of(cpu) // CORES_PER_L3


def fills(zen: int) -> list[Source]:
    """Loads by the source of their line. Zen 3 tells another complex of this node from a remote one."""
    rates: dict[int, Rate] = {0x01: "l2_hit", 0x02: "l3_hit", 0x08: "local_dram", 0x40: "remote_dram"}
    if zen < 3:
        return umask_bits(0x43, rates | {0x10: part("l3_miss", 0.15)})
    rates |= {0x04: part("l3_miss", 0.1), 0x10: part("l3_miss", 0.05), 0x80: "none"}
    return umask_bits(0x43, rates) + umask_bits(0x44, rates)


def zen_core(m: Machine, zen: int, ref_cycles: bool = True) -> Pmu:
    sources = [Source(0x76, "cycles"), Source(0xC0, "inst"), Source(0xC2, "branches"), Source(0xC3, "branch_misses"),
               Source(0xA9, "frontend"), *fills(zen), *umask_bits(0x60, {0x80: both("l2_hit", "l2_miss")}),
               *umask_bits(0x64, {0x01: "none", 0x02: "none", 0x08: "l2_miss", 0x40: "l2_hit"}),
               *(source for prefetches in (0x70, 0x71, 0x72) for source in umask_bits(prefetches, {0: "none"}))]
    generic = {"cpu-cycles": 0x76, "instructions": 0xC0, "cache-references": 0xFF60, "cache-misses": 0x0964,
               "branch-instructions": 0xC2, "branch-misses": 0xC3, "stalled-cycles-frontend": 0xA9}
    if zen >= 4:
        width = 6 if zen == 4 else 8
        generic |= {"ref-cycles": code(0x120, 1)} if ref_cycles else {}
        sources += [Source(code(0x120, 1), "ref"), Source(0xC1, part("retiring", width)),
                    Source(0x07AA, lambda a: width * (a["retiring"] + a["bad_spec"])),
                    Source(code(0x1A0, 0x01), part("frontend", width)),
                    Source(code(0x1A0, 0x1E), part("backend", width)),
                    Source(code(0x1A0, 0x60), "none"), Source(0xA2D6, "stall_l1"), Source(0x02D6, "stall"),
                    Source(code(0x1A0, 0x01) | width << 24, part("frontend", 0.6)),  # every slot of a cycle
                    Source(code(0x1C2), part("retiring", 0.1 * width)),  # ex_ret_ucode_ops
                    # resyncs_or_nc_redirects, then bp_redirects.resync
                    Source(0x96 if zen == 4 else 0x019F, part("branch_misses", 1 / 9))]
    return core_pmu(m, 0x3F, sources, generic,
                    formats(event="0-7,32-35", umask="8-15", edge="18", inv="23", cmask="24-31"))


def l3(m: Machine, zen: int) -> Pmu:
    def activity(workload: Workload, cpu: int) -> Rates:
        a = total(rates for other, rates in enumerate(workload.cpus) if complex_of(m, other) == complex_of(m, cpu))
        return Rates(a, waited_ns=a["l3_miss"] * of_socket(workload, cpu)["miss_latency_ns"],
                     waited_clocks=a["l3_miss"] * workload.cpus[cpu]["miss_clocks"])

    sources = umask_bits(0x04, {0x01: "l3_miss", 0x02: "l3_hit"})
    if zen >= 4:  # one miss in a hundred is timed, in units of 10 ns
        sources += umask_bits(0xAC, {1: part("waited_ns", 0.001)})
        sources += umask_bits(0xAD, {1: part("l3_miss", 0.01)})
    else:  # xi_sys_fill_latency and xi_ccx_sdp_req1
        sources += [Source(0x90, part("waited_clocks", 1 / 16)), Source(0xFF9A if zen == 3 else 0x3F9A, "l3_miss")]
    files = formats(event="0-7", umask="8-15", threadmask="56-63", slicemask="48-51") if zen < 3 else formats(
        event="0-7", umask="8-15", coreid="42-44", enallslices="46", enallcores="47", sliceid="48-50",
        threadmask="56-57")
    return Pmu("amd_l3", "box", 0x3F, m.per_cpu(lambda cpu: complex_of(m, cpu)), activity, sources, files)


def data_fabric(m: Machine, zen: int) -> Pmu:
    """Up to Zen 3 there are four counters, which cannot tell reads from writes. Zen 1 has a fabric on each die."""
    width = m.channels // m.dies

    def activity(workload: Workload, cpu: int) -> Rates:
        channels = workload.channels[m.socket_of(cpu)][m.die_of(cpu) % m.dies * width:][:width]
        return Rates({f"{name}{c}": a[name] for c, a in enumerate(channels) for name in ("read", "write", "cas")})

    if zen < 4:
        sources = [Source(code(0x07 + 0x40 * c, 0x38), f"cas{c}") for c in range(width)]
        return Pmu("amd_df", "box", 0xF, m.per_cpu(m.die_of), activity, sources,
                   formats(event="0-7,32-35,59-60", umask="8-15"))
    beats = {0x7FE: ("read", 0.8), 0xBFE: ("read", 0.2), 0x7FF: ("write", 0.8), 0xBFF: ("write", 0.2)}
    if zen >= 5:
        beats |= {0xFFE: ("read", 1), 0xFFF: ("write", 1)}
    sources = [Source(code(0x1F + 0x40 * c, umask), part(f"{name}{c}", share))
               for c in range(width) for umask, (name, share) in beats.items()]
    return box(m, "amd_df", activity, sources, formats(event="0-7,32-37", umask="8-15,24-27"), 0xFFFF)


def memory_controllers(m: Machine) -> list[Pmu]:
    """One PMU for each populated channel, numbered across sockets; each serves one socket only."""
    sources = [Source(0x00, "clock"), Source(0x0A, "cas"), Source(0x10A, "read"), Source(0x20A, "write"),
               Source(0x05, "activate"), Source(0x06, "page_miss")]
    present = [(s, c) for s in range(m.sockets) for c in range(m.channels) if (s, c) not in m.empty_channels]
    return [Pmu(f"amd_umc_{n}", "box", 0xF, [0 if m.socket_of(cpu) == s else -1 for cpu in range(m.cpus)],
                of_channels(c), sources, formats(event="0-7", rdwrmask="8-9")) for n, (s, c) in enumerate(present)]


def k10temp(m: Machine, zen: int) -> list[Chip]:
    chips = []
    for node in range(m.sockets * m.dies):
        celsius = m.package_celsius(node // m.dies)
        files = {"temp1_label": "Tctl", "temp1_input": f"{celsius}000"}
        if 2 <= zen <= 4:
            files |= {"temp3_label": "Tccd1", "temp3_input": f"{celsius - 4}250",
                      "temp4_label": "Tccd2", "temp4_input": f"{celsius - 6}500"}
        chips.append(Chip("k10temp", "pci", (0x18 + node) << 3 | 3, files))
    return chips


def common(m: Machine, zen: int) -> list[Pmu | Chip]:
    return [l3(m, zen), data_fabric(m, zen), msr(m), *k10temp(m, zen)]


def epyc(m: Machine, zen: int) -> list[Pmu | Chip]:
    return [zen_core(m, zen), *common(m, zen), *(memory_controllers(m) if zen >= 4 else []), power(m)]


def epyc_before_2022(m: Machine, zen: int) -> list[Pmu | Chip]:
    """Such kernels list five energy domains, of which only the package counts."""
    return [zen_core(m, zen), *common(m, zen), power(m, cores="none", ram="none", gpu="none", psys="none")]


def genoa_on_linux_6_1(m: Machine) -> list[Pmu | Chip]:
    """No memory controller PMUs and no generic reference cycles; each chiplet lists the whole package's energy."""
    energy = replace(power(m), domains=m.per_cpu(lambda cpu: complex_of(m, cpu)))
    return [zen_core(m, 4, ref_cycles=False), *common(m, 4), energy]
