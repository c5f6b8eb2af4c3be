"""Intel's memory controllers. Names and sysfs files follow Linux; codes follow Intel's event lists."""

from dataclasses import replace

from describe import Files, Machine, Pmu, Source, aliases, box, formats, of_channels, of_memory, umask_bits
from rates import Rate, Rates, part
from workload import Workload

BOX_FORMAT = formats(event="0-7", umask="8-15", edge="18", inv="23", thresh="24-31")
WIDE_UMASK = formats(umask="8-15,32-55")
MIB = ("6.103515625e-5", "MiB")
CAS_KINDS = {0x01: ("read", 0.7), 0x02: ("read", 0.2), 0x04: ("read", 0.06), 0x08: ("read", 0.04),
             0x10: ("write", 0.8), 0x20: ("write", 0.2)}


def by_direction(name: str, direction: str, factor: float = 1) -> Rate:
    return lambda a: a[name] * a[direction] / a["cas"] * factor if a["cas"] else 0


def activates() -> list[Source]:
    return umask_bits(0x01, {1: by_direction("activate", "read"), 2: by_direction("activate", "write"), 8: "none"})


def read_queues(count: int) -> list[Source]:
    return [Source(0x80 + queue, part("read_queue_cycles", 1 / count)) for queue in range(count)]


def imc(m: Machine, sources: list[Source], files: Files, wiring: tuple[int | None, ...] = ()) -> list[Pmu]:
    """A box for each channel. `wiring` gives each box's channel where some boxes have none."""
    return [box(m, f"uncore_imc_{n}", of_channels() if channel is None else of_channels(channel),
                [*sources, Source(0xFF, "clock", 1 << 32)], BOX_FORMAT | files)
            for n, channel in enumerate(wiring or range(m.channels))]


def cas_aliases(clock: int, event: int, read: int, write: int, suffix: str = "") -> Files:
    return aliases({"clockticks": f"event={clock:#04x},umask=0x00"}) | aliases(
        {f"cas_count_read{suffix}": f"event={event:#04x},umask={read:#04x}",
         f"cas_count_write{suffix}": f"event={event:#04x},umask={write:#04x}"}, *MIB)


def free_running(m: Machine, n: int, channels: tuple[int, ...], events: dict[str, tuple[int, str]]) -> Pmu:
    files = formats(event="0-7", umask="8-15")
    for name, (umask, _) in events.items():
        files |= aliases({name: f"event=0xff,umask={umask:#x}"}, *(() if name.endswith(("clk", "cycles")) else MIB))
    return box(m, f"uncore_imc_free_running_{n}", of_channels(*channels),
               [Source(0xFF | umask << 8, rate) for umask, rate in events.values()], files, 0)


def westmere(m: Machine) -> list[Pmu]:
    """One PMU for everything outside the cores. A unit-mask bit selects each channel, and no alias has a scale."""
    def activity(workload: Workload, cpu: int) -> Rates:
        channels = workload.channels[m.socket_of(cpu)]
        return Rates({f"{name}{c}": a[name] for c, a in enumerate(channels) for name in ("read", "write")})

    sources = [*umask_bits(0x2C, {1 << c: f"read{c}" for c in range(m.channels)}),
               *umask_bits(0x2F, {1 << c: f"write{c}" for c in range(m.channels)})]
    files = formats(event="0-7", umask="8-15", edge="18", inv="23", cmask="24-31") | aliases(
        {"qmc_normal_reads_any": "event=0x2c,umask=0x0f", "qmc_writes_full_any": "event=0x2f,umask=0x0f"})
    return [box(m, "uncore", activity, sources, files, 0xFF)]


def bridge_to_skylake(m: Machine, wiring: tuple[int | None, ...] = (), sandy_bridge: bool = False) -> list[Pmu]:
    cas = {1: part("read", 0.9), 2: part("read", 0.1), 4: part("write", 0.8), 8: part("write", 0.2)}
    sources = [Source(0x00, "clock"), Source(0x10, "read"), *read_queues(1), *umask_bits(0x04, cas),
               *([Source(0x01, "activate")] if sandy_bridge else activates()),
               *umask_bits(0x02, {1: "page_miss", 2: "page_empty"})]
    return imc(m, sources, cas_aliases(0, 0x04, 0x03, 0x0C), wiring)


def icelake(m: Machine) -> list[Pmu]:
    """Twelve boxes for eight channels, and the same traffic again on the free-running counters."""
    sources = [Source(0x00, "clock"), *read_queues(2), *umask_bits(0x10, {1: part("read", 0.5), 2: part("read", 0.5)}),
               *umask_bits(0x04, {kind: part(*share) for kind, share in CAS_KINDS.items()}), *activates(),
               *umask_bits(0x02, {0x04: by_direction("page_miss", "read"), 0x08: by_direction("page_miss", "write"),
                                  0x10: "page_empty"})]
    events = {"dclk": (0x10, "clock"), "read": (0x20, "read"), "write": (0x21, "write"),
              "ddrt_read": (0x30, "none"), "ddrt_write": (0x31, "none")}
    boxes = imc(m, sources, cas_aliases(0, 0x04, 0x0F, 0x30), (0, 1, None, 2, 3, None, 4, 5, None, 6, 7, None))
    return boxes + [free_running(m, n, (2 * n, 2 * n + 1), events) for n in range(4)]


def ddr5_cas(event: int, share: float) -> list[Source]:
    return umask_bits(event, {half | kind: part(name, factor * share / 2)
                              for half in (0x40, 0x80) for kind, (name, factor) in CAS_KINDS.items()})


def sapphire(m: Machine, named: bool = True) -> list[Pmu]:
    """Linux 6.1 finds the boxes and names none of their events."""
    precharges = {1: by_direction("page_miss", "read", 0.5), 2: by_direction("page_miss", "write", 0.5), 4: "none",
                  8: part("page_empty", 0.5)}
    sources = [Source(0x01, "clock"), Source(0x0101, "clock"), *ddr5_cas(0x05, 1), Source(0xFF02, "activate"),
               *read_queues(2), *umask_bits(0x10, {1: part("read", 0.5), 2: part("read", 0.5)}),
               *umask_bits(0x03, {kind << half: rate for kind, rate in precharges.items() for half in (0, 4)})]
    events = {"dclk": (0x10, "clock"), "rpq_cycles": (0x20, "none"), "wpq_cycles": (0x21, "none")}
    boxes = imc(m, sources, WIDE_UMASK | (cas_aliases(1, 0x05, 0xCF, 0xF0) if named else {}))
    return boxes + [free_running(m, n, (2 * n,), events) for n in range(m.channels // 2)]


def granite(m: Machine, half_alias: bool = False) -> list[Pmu]:
    """Each channel has two sub-channels with an event code each. Older kernels name the first as if it were both."""
    sources = [Source(0x01, "clock"), Source(0x0101, "clock"), *ddr5_cas(0x05, 0.55), *ddr5_cas(0x06, 0.45),
               *read_queues(4), *umask_bits(0x10, {0x10 << queue: part("read", 0.25) for queue in range(4)}),
               *umask_bits(0x02, {0xF1: by_direction("activate", "read"), 0xF2: by_direction("activate", "write"),
                                  0xF4: "none"}),
               *umask_bits(0x03, {0xF1: by_direction("page_miss", "read"), 0xF2: by_direction("page_miss", "write"),
                                  0xF4: "none", 0xF8: "page_empty"})]
    if half_alias:
        return imc(m, sources, WIDE_UMASK | cas_aliases(1, 0x05, 0xCF, 0xF0))
    return imc(m, sources,
               WIDE_UMASK | cas_aliases(1, 0x05, 0xCF, 0xF0, "_sch0") | cas_aliases(1, 0x06, 0xCF, 0xF0, "_sch1"))


def nameless_granite(m: Machine) -> list[Pmu]:
    """A kernel that does not know the model numbers its boxes by the firmware's types."""
    return [replace(pmu, name=f"uncore_type_6_{n}", files=BOX_FORMAT) for n, pmu in enumerate(granite(m))]


def future(m: Machine) -> list[Pmu]:
    """Invented codes, so that only the kernel's aliases lead to the traffic."""
    return imc(m, [Source(0x01, "clock"), Source(0x3317, "read"), Source(0xCC17, "write")],
               cas_aliases(1, 0x17, 0x33, 0xCC))


def early_client(m: Machine) -> list[Pmu]:
    """All channels on one PMU, which counts the same traffic again by origin."""
    events = {"data_reads": "read", "data_writes": "write", "gt_requests": part("cas", 0.1),
              "ia_requests": part("cas", 0.85), "io_requests": part("cas", 0.05)}
    files = formats(event="0-7") | aliases({name: f"event={code:#04x}" for code, name in enumerate(events, 1)}, *MIB)
    return [box(m, "uncore_imc", of_memory, [Source(*event) for event in enumerate(events.values(), 1)], files, 0)]


def tigerlake(m: Machine) -> list[Pmu]:
    events = {"data_total": (0x10, "cas"), "data_read": (0x20, "read"), "data_write": (0x30, "write")}
    return [free_running(m, n, (n,), events) for n in range(m.channels)]


def client(m: Machine, half_lines: bool = False) -> list[Pmu]:
    """Alder Lake and later add boxes that name no events. From Meteor Lake they count 32-byte units too."""
    sources = [Source(0x01, "clock"), Source(0x22, "read"), Source(0x23, "write"), Source(0x26, "activate"),
               Source(0x24, by_direction("activate", "read")), Source(0x25, by_direction("activate", "write")),
               Source(0x27, "page_miss"), Source(0x28, "page_empty")]
    if half_lines:
        sources += [Source(0x3A, part("read", 2)), Source(0x3B, part("write", 2))]
    files = formats(event="0-7", chmask="8-11", edge="18")
    return [box(m, f"uncore_imc_{n}", of_channels(n), sources, files, 0x1F) for n in range(m.channels)] + tigerlake(m)
