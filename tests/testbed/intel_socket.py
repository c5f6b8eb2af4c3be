"""The rest of an Intel socket: links, cache slices, home agents, energy, sleep states and sensors."""

from describe import (Activity, Chip, Files, Machine, Pmu, Source, aliases, box, formats, msr, of_memory, of_socket,
                      power, umask_bits)
from intel_memory import BOX_FORMAT, WIDE_UMASK
from rates import Rates, both, part
from workload import Workload

MESH_HZ = 2.2e9
CHA_UMASK = formats(umask="8-15,32-57")


def of_link(workload: Workload, cpu: int) -> Rates:
    """Each socket receives the data that the next one sends."""
    m = workload.machine
    received = workload.sockets[(m.socket_of(cpu) + 1) % m.sockets]["link_out_bytes_per_s"]
    return Rates(sent=of_socket(workload, cpu)["link_out_bytes_per_s"], received=received, clock=1.3e9)


def qpi(m: Machine, count: int = 2) -> list[Pmu]:
    """A data flit carries 8 bytes."""
    flits = 1 / 8 / count
    sources = [Source(0x14, "clock"), *umask_bits(0x00, {2: part("sent", flits), 4: part("sent", flits / 3)}),
               Source(0x200802, part("received", flits * 0.9)),  # UNC_Q_RxL_FLITS_G1.DRS_DATA
               Source(0x200403, part("received", flits * 0.1))]  # UNC_Q_RxL_FLITS_G2.NCB_DATA
    files = BOX_FORMAT | formats(event="0-7,21")
    return [box(m, f"uncore_qpi_{link}", of_link, sources, files) for link in range(count)]


def upi(m: Machine, count: int = 3) -> list[Pmu]:
    """Nine flits carry 64 bytes."""
    flits = 9 / 64 / count
    sources = [Source(0x01, "clock"), Source(0x0F02, part("sent", flits)), Source(0x0F03, part("received", flits)),
               Source(0x9702, part("sent", flits / 3)), Source(0x9703, part("received", flits / 3)),
               Source(0x9F02, part("sent", flits * 4 / 3)), Source(0x26, "clock")]
    return [box(m, f"uncore_upi_{link}", of_link, sources, BOX_FORMAT | WIDE_UMASK) for link in range(count)]


def of_requests(boxes: int) -> Activity:
    """Each box sees an equal part of its socket's requests."""
    def activity(workload: Workload, cpu: int) -> Rates:
        socket, memory = of_socket(workload, cpu), of_memory(workload, cpu)
        a = Rates(clock=MESH_HZ, misses=0.4 * memory["read"] / boxes)
        a["waiting"] = a["misses"] * socket["miss_latency_ns"] * MESH_HZ / 1e9
        for direction in ("read", "write"):
            a[f"local_{direction}"] = memory[direction] * socket["local_share"] / boxes
            a[f"remote_{direction}"] = memory[direction] * (1 - socket["local_share"]) / boxes
        return a

    return activity


def by_origin(event: int) -> list[Source]:
    return umask_bits(event, {1: "local_read", 2: "remote_read", 4: "local_write", 8: "remote_write"})


def read_misses(umask: int, config1: int = 0) -> list[Source]:
    """Inserts, and occupancy, which only counter 0 can count."""
    return [Source(0x35 | umask, "misses", filter=config1), Source(0x36 | umask, "waiting", 1, filter=config1)]


def ring(m: Machine, agents: int = 2, sandy_bridge: bool = False) -> list[Pmu]:
    """Sandy Bridge-EP has its opcode filter elsewhere, and one home agent that cannot tell local from remote."""
    shift = 23 if sandy_bridge else 52
    files = BOX_FORMAT | formats(filter_opc=f"config1:{shift}-{shift + 8}")
    sources = [Source(0x00, "clock"), *read_misses(0x0300, 0x182 << shift)]
    parts = [*(box(m, f"uncore_cbox_{n}", of_requests(m.cores), sources, files) for n in range(m.cores)), *qpi(m)]
    if sandy_bridge:
        requests = umask_bits(0x01, {0x03: both("local_read", "remote_read"),
                                     0x0C: both("local_write", "remote_write")})
        return [*parts, box(m, "uncore_ha", of_requests(1), requests, BOX_FORMAT)]
    return parts + [box(m, f"uncore_ha_{n}", of_requests(agents), by_origin(0x01), BOX_FORMAT) for n in range(agents)]


def mesh(m: Machine, clock: int, misses: list[Source], files: Files) -> list[Pmu]:
    sources = [Source(clock, "clock"), *misses, *by_origin(0x50)]
    return [box(m, f"uncore_cha_{n}", of_requests(m.cores), sources, BOX_FORMAT | files)
            for n in range(m.cores)] + upi(m)


def skylake_mesh(m: Machine) -> list[Pmu]:
    return mesh(m, 0x00, read_misses(0x2100, 0x40433 << 32), formats(filter_opc0="config1:41-50"))


def icelake_mesh(m: Machine) -> list[Pmu]:
    return mesh(m, 0x00, read_misses(0xC817FE00000100), CHA_UMASK)


def sapphire_mesh(m: Machine) -> list[Pmu]:
    return mesh(m, 0x01, read_misses(0xC817FE00000100), CHA_UMASK)


def sierra_mesh(m: Machine) -> list[Pmu]:
    return mesh(m, 0x01, read_misses(0xC827FE00000100), CHA_UMASK)


def client_slices(m: Machine) -> list[Pmu]:
    """These share the name of a server's cache slices, and none of their events."""
    files = formats(event="0-7", umask="8-15", edge="18", inv="23", cmask="24-28")
    return [box(m, f"uncore_cbox_{n}", of_socket, [], files, 0x3) for n in range(m.cores)]


def sleep_states(m: Machine) -> list[Pmu]:
    def core(workload: Workload, cpu: int) -> Rates:
        return Rates(c6=workload.core_sleep(cpu) * workload.nominal_hz)

    def files(**states: int) -> Files:
        names = {f"{name}-residency": f"event={code:#04x}" for name, code in states.items()}
        return formats(event="0-63") | aliases(names)

    return [Pmu("cstate_core", "free", 0, m.per_cpu(m.core_of), core, [Source(2, "c6")], files(c6=2)),
            box(m, "cstate_pkg", of_socket, [Source(0, "none"), Source(2, "none")], files(c2=0, c6=2), 0)]


def coretemp(m: Machine) -> list[Chip]:
    assert m.tjmax
    chips = []
    for socket in range(m.sockets):
        readings = {2 + core: (f"Core {core}", m.core_celsius((socket * m.cores + core) * m.threads))
                    for core in range(m.cores)}
        if m.package_sensor:
            readings[1] = (f"Package id {socket}", m.package_celsius(socket))
        files: Files = {}
        for n, (label, celsius) in readings.items():
            files |= {f"temp{n}_label": label, f"temp{n}_input": f"{celsius}000", f"temp{n}_crit": f"{m.tjmax}000",
                      f"temp{n}_max": f"{m.tjmax - 10}000", f"temp{n}_crit_alarm": "0"}
        chips.append(Chip("coretemp", "platform", socket, files))
    return chips


def server(m: Machine) -> list[Pmu | Chip]:
    return [msr(m), power(m, ram="dram_watts"), *sleep_states(m), *coretemp(m)]


def desktop(m: Machine) -> list[Pmu | Chip]:
    return [msr(m), power(m), *sleep_states(m), *coretemp(m)]


def laptop(m: Machine) -> list[Pmu | Chip]:
    """Energy domains inside and around the package, none of which is to be added to it."""
    energy = power(m, cores=part("package_watts", 0.7), gpu=part("package_watts", 0.1), psys=part("package_watts", 1.6))
    return [msr(m), energy, *client_slices(m), *sleep_states(m), *coretemp(m)]
