"""Intel's core PMUs. Names, sysfs files and counter constraints follow Linux; codes follow Intel's event lists."""

from dataclasses import replace

from describe import Files, Machine, Pmu, Source, aliases, core_pmu, formats, of_memory, umask_bits
from rates import Rate, Rates, beyond, both, part, rate_of
from workload import Workload

LOW4, INSTRUCTIONS, CYCLES, REF_CYCLES, SLOTS = 0xF, 1 << 32, 1 << 33, 1 << 34, 1 << 35
ANY_THREAD = 1 << 21
GENERIC = {"cpu-cycles": 0x3C, "instructions": 0xC0, "cache-references": 0x4F2E, "cache-misses": 0x412E,
           "branch-instructions": 0xC4, "branch-misses": 0xC5, "ref-cycles": 0x300}
FORMAT = formats(event="0-7", umask="8-15", edge="18", pc="19", inv="23", cmask="24-31")
OFFCORE = formats(offcore_rsp="config1:0-63")
SMT_FORMAT = OFFCORE | formats(any="21")
TOPDOWN = {"retiring": "retiring", "bad-spec": "bad_spec", "fe-bound": "frontend", "be-bound": "backend"}
L2_REQUESTS = both("l2_hit", "l2_miss")


def core(m: Machine, generation: str, general: int, sources: list[Source], files: Files) -> Pmu:
    """Adds the architectural events, which every model has."""
    common = [Source(0xC0, "inst", general | INSTRUCTIONS), Source(0x3C, "cycles", general | CYCLES),
              Source(0x300, "ref", REF_CYCLES), Source(0xC4, "branches"), Source(0xC5, "branch_misses")]
    if m.has_l3:
        common += [Source(0x4F2E, "l2_miss"), Source(0x412E, "l3_miss")]
    return core_pmu(m, general, common + sources, GENERIC, FORMAT | files | {"caps/pmu_name": generation})


def stalls(event: int, rates: dict[int, Rate], counters: int = 0) -> list[Source]:
    """Stall events repeat their unit mask as the threshold."""
    return [Source(event | umask << 8 | umask << 24, rate, counters) for umask, rate in rates.items()]


def bus_clock(hertz: float) -> Source:
    """Before Golden Cove and Gracemont, 0x013c does not tick at the nominal rate."""
    return Source(0x013C, lambda a: hertz * a["ref"] / a["tsc"])


def retired_loads() -> list[Source]:
    snoops = {1 << bit: part("l3_hit", share) for bit, share in enumerate((0.05, 0.1, 0.05, 0.8))}
    return [*umask_bits(0xD1, {0x02: "l2_hit", 0x04: "l3_hit", 0x10: "l2_miss", 0x20: "l3_miss"}, LOW4),
            *umask_bits(0xD2, snoops, LOW4)]


def dram_loads(local: int = 0x01, remote: int = 0x02) -> list[Source]:
    return umask_bits(0xD3, {local: "local_dram", remote: "remote_dram"}, LOW4)


def l2_requests() -> list[Source]:
    return [Source(0x3F24, "l2_miss", LOW4), Source(0xFF24, L2_REQUESTS, LOW4)]


def early_l2_requests() -> list[Source]:
    """Nehalem to Ivy Bridge: a bit each for the hits and the misses of loads, stores, code and prefetches."""
    return umask_bits(0x24, {0x01: "l2_hit", 0x02: "l2_miss", 0x04: "none", 0x08: "none", 0x10: "none", 0x20: "none"})


def four_wide_topdown(m: Machine, recovery: int) -> list[Source]:
    """With SMT the formulas halve the any-thread events, so those count twice the thread's own."""
    return [Source(0x019C, part("frontend", 4)), Source(0x02C2, part("retiring", 4)),
            Source(0x010E, lambda a: 4 * a["retiring"] + 2 * a["bad_spec"]), Source(recovery, part("bad_spec", 0.5)),
            Source(recovery | ANY_THREAD, part("bad_spec", m.threads / 2)),
            Source(0x3C | ANY_THREAD, part("cycles", m.threads), LOW4 | CYCLES)]


def core2(m: Machine) -> Pmu:
    """L2 events need the this-core bit (0x40) and cache states; 0x30 adds prefetches, of which there are none."""
    def activity(workload: Workload, cpu: int) -> Rates:
        return Rates(workload.cpus[cpu], bus=of_memory(workload, cpu)["cas"] / m.cores)

    states = {0x01: "l2_miss", 0x02: part("l2_hit", 0.2), 0x04: part("l2_hit", 0.5), 0x08: part("l2_hit", 0.3)}
    sources = [Source(0x406F, "bus"), bus_clock(333e6), Source(0x04CB, "l2_miss", 1), Source(0x08CB, "l2_miss", 1)]
    for qualifier in (0x40, 0x70):
        sources += umask_bits(0x2E, {qualifier | state: rate for state, rate in states.items()}, free=0x0F)
        sources += [Source(0x24 | qualifier << 8, "l2_miss")]
    return replace(core(m, "core2", 0x3, sources, {}), activity=activity)


def westmere(m: Machine) -> Pmu:
    loads = {0x02: "l2_hit", 0x04: part("l3_hit", 0.8), 0x08: part("l3_hit", 0.2), 0x10: "l3_miss"}
    return core(m, "westmere", 0xF, [*umask_bits(0xCB, loads), *early_l2_requests(), bus_clock(133e6)], SMT_FORMAT)


def bridge_to_broadwell(m: Machine, generation: str) -> Pmu:
    """One stall event for L2 and L3 together; 0x060006a3 exists, and means something else."""
    sources = [*four_wide_topdown(m, 0x0100030D), bus_clock(100e6),
               *stalls(0xA3, {4: "stall", 5: "stall_l2", 6: "stall_l1"}, LOW4)]
    if generation == "sandybridge":  # without a workaround that slows the machine, the L3 load events read low
        wrong = {0x02: "l2_hit", 0x04: part("l3_hit", 0.3), 0x20: part("l3_miss", 0.1)}
        sources += [*early_l2_requests(), *umask_bits(0xD1, wrong, LOW4)]
    elif generation == "ivybridge":
        sources += [*early_l2_requests(), *retired_loads(), *dram_loads(0x03, 0x0C)]
    else:
        sources += [*l2_requests(), *retired_loads(), *dram_loads(0x01, 0x04)]
    pmu = core(m, generation, 0xF if m.threads > 1 else 0xFF, sources, SMT_FORMAT)
    if m.threads > 1 and generation != "broadwell":  # errata BJ122, BV98, HSD29, as Linux works around them
        pmu.setup.append("halving 0xfc 0xd0")
    return pmu


def skylake(m: Machine, server: bool = True) -> Pmu:
    sources = [*retired_loads(), *(dram_loads() if server else []), *l2_requests(), *four_wide_topdown(m, 0x010D),
               *stalls(0xA3, {4: "stall", 5: "stall_l2", 6: "stall_l3", 12: "stall_l1", 20: "stall_l1"})]
    return core(m, "skylake", 0xF if m.threads > 1 else 0xFF, sources, SMT_FORMAT)


def booked(generation: str, width: int) -> dict[str, Rate]:
    """The four shares in slots, as the hardware books them before Intel's corrections."""
    dropped = 0 if generation.startswith(("lunarlake", "arrowlake", "future")) else 1
    cleared = 1 if generation == "icelake" else 0
    return {"retiring": part("retiring", width),
            "bad-spec": lambda a: width * (a["bad_spec"] - dropped * a["dropped"] + cleared * a["cleared"]),
            "fe-bound": lambda a: width * (a["frontend"] + dropped * a["dropped"]),
            "be-bound": lambda a: width * (a["backend"] - cleared * a["cleared"])}


def slots_core(m: Machine, generation: str, general: int, width: int, sources: list[Source]) -> Pmu:
    """Ice Lake and later: top-down comes from the metrics register, in a group that `slots` leads."""
    rates = booked(generation, width)
    sources = [*sources, Source(0x01A4, part("cycles", width)), Source(0x02A4, rates["be-bound"]),
               Source(0x019C, rates["fe-bound"]), Source(0x02C2, rates["retiring"])]
    if m.virtual:
        return core(m, generation, general, sources, OFFCORE)
    if generation != "icelake":
        frontend = rates["fe-bound"]
        rates |= {"heavy-ops": part("retiring", 0.1 * width), "br-mispredict": part("bad_spec", 0.9 * width),
                  "fetch-lat": lambda a: rate_of(frontend, a) - 0.4 * width * a["frontend"],
                  "mem-bound": part("memory_bound", width)}
    register = [Source(0x80 + i << 8, rate, 1 << 48 + i) for i, rate in enumerate(rates.values())]
    names = {f"topdown-{alias}": f"event=0x00,umask={0x80 + i:#x}" for i, alias in enumerate(rates)}
    return core(m, generation, general, [*sources, Source(0x400, part("cycles", width), SLOTS), *register],
                OFFCORE | aliases({"slots": "event=0x00,umask=0x4"} | names))


def cove_events(server: bool) -> list[Source]:
    return [*retired_loads(), *(dram_loads() if server else []), *stalls(0xA3, {4: "stall"})]


def miss_stalls() -> list[Source]:
    return stalls(0xA3, {5: "stall_l2", 6: "stall_l3", 12: "stall_l1"}, LOW4)


def sunny_cove(m: Machine, server: bool = True) -> Pmu:
    sources = [*cove_events(server), *miss_stalls(),
               Source(0x100D, part("dropped", 5)),  # INT_MISC.UOP_DROPPING
               Source(0x0104010D, "cleared")]  # INT_MISC.CLEARS_COUNT, of five slots each
    return slots_core(m, "icelake", 0xFF, 5, sources)


def golden_cove(m: Machine, generation: str, server: bool = True) -> Pmu:
    """Redwood Cove has the same events."""
    sources = [*cove_events(server), *miss_stalls(), *l2_requests(), Source(0x10AD, part("dropped", 6)),
               Source(0x013C, "ref", REF_CYCLES | 0xFF),
               *stalls(0x47, {3: "stall_l1", 5: "stall_l2", 9: "stall_l3"}, LOW4)]
    return slots_core(m, generation, 0xFF, 6, sources)


def lion_cove(m: Machine, generation: str) -> Pmu:
    """Its stall events do not contain one another."""
    levels = {0x02: beyond("stall_l1", "stall_l2"), 0x04: beyond("stall_l2", "stall_l3"), 0x08: "stall_l3"}
    sources = [*cove_events(server=False), *l2_requests(), *umask_bits(0x46, levels), Source(0x10AD, "none"),
               Source(0x013C, "ref", REF_CYCLES | 0x3FF)]
    return slots_core(m, generation, 0x3FF, 8, sources)


def atom(m: Machine, generation: str, general: int, width: int, codes: tuple[int, int, int, int],
         sources: list[Source]) -> Pmu:
    """E-cores count top-down with ordinary events, whose `codes` come in the order of TOPDOWN."""
    shares = [Source(code, part(share, width)) for code, share in zip(codes, TOPDOWN.values())]
    names = {f"topdown-{alias}": f"event={code & 0xFF:#x},umask={code >> 8:#x}" for alias, code in zip(TOPDOWN, codes)}
    return core(m, generation, general, [*sources, *shares, Source(0x013C, "ref", REF_CYCLES | general)],
                OFFCORE | aliases(names))


def with_wrong_alias(pmu: Pmu, alias: str, config: int, rate: Rate) -> Pmu:
    """Linux 6.12 points two top-down aliases at other events than Intel's lists do."""
    return replace(pmu, sources=[*pmu.sources, Source(config, rate)],
                   files=pmu.files | aliases({alias: f"event={config & 0xFF:#x},umask={config >> 8:#x}"}))


def gracemont(m: Machine, generation: str) -> Pmu:
    sources = [*umask_bits(0xD1, {0x02: "l2_hit", 0x04: "l3_hit", 0x10: "l2_miss", 0x80: "l3_miss"}),
               *umask_bits(0x34, {1: beyond("stall_l1", "stall_l2"), 2: beyond("stall_l2", "stall_l3"), 4: "stall_l3"})]
    pmu = atom(m, generation, 0x3F, 5, (0xC2, 0x73, 0x71, 0x74), sources)
    if generation == "gracemont":
        return with_wrong_alias(pmu, "topdown-bad-spec", 0x0673, part("bad_spec", 4))
    return pmu


def mont_loads(l3_hits: bool = True) -> list[Source]:
    """Crestmont and Skymont. Gracemont's codes exist here too, and mean other things."""
    loads: dict[int, Rate] = {0x02: "l2_hit", 0x80: "l2_miss"}
    if l3_hits:
        loads |= {0x04: part("l3_hit", 0.8), 0x08: part("l3_hit", 0.15), 0x10: part("l3_hit", 0.05)}
    levels = {0x01: beyond("stall_l1", "stall_l2"), 0x06: beyond("stall_l2", "stall_l3"), 0x78: "stall_l3"}
    return umask_bits(0xD1, loads) + umask_bits(0x34, levels)


def crestmont(m: Machine, generation: str) -> Pmu:
    sources = mont_loads()
    if generation == "crestmont":  # the server
        sources += umask_bits(0xD3, {0x01: "local_dram", 0x02: "remote_dram", 0xFC: part("l3_miss", 0.15)})
    pmu = atom(m, generation, 0xFF, 6, (0x72, 0x73, 0x71, 0x74), sources)
    if generation == "meteorlake_hybrid":
        return with_wrong_alias(pmu, "topdown-retiring", 0xC2, part("retiring", 5))
    return pmu


def skymont(m: Machine, generation: str) -> Pmu:
    return atom(m, generation, 0xFF, 8, (0x02C2, 0x73, 0x019C, 0x02A4), mont_loads(generation != "lunarlake_hybrid"))


def generic(m: Machine) -> Pmu:
    """A model that the kernel does not know. It cannot place other events on the counters that they need."""
    return core(m, "generic_arch_v5+", 0xFF, [Source(0x013C, "ref")], {})


def future(m: Machine) -> Pmu:
    """A model that only the kernel knows: architectural events and aliases, and nothing else to rely on."""
    return slots_core(m, "future", 0xFF, 10, [Source(0x013C, "ref", REF_CYCLES | 0xFF)])
