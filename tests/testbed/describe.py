"""The pieces a machine is described with, and their text form for the guest's driver."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from estimates import Estimate
from rates import Rate, Rates, rate_of, total
from workload import Workload

Activity = Callable[[Workload, int], Rates]
Files = dict[str, str]

EVERY_BIT = (1 << 64) - 1
UNMODELLED_FIELDS = ("pc", "coreid", "enallslices", "enallcores", "sliceid", "slicemask", "threadmask")


@dataclass
class Source:
    """Something that counts. An event adds up every source whose `mask` bits equal `value` in its config."""

    value: int
    rate: Rate
    counters: int = 0
    mask: int = EVERY_BIT
    filter: int = 0  # if set, what config1 must be


def umask_bits(event: int, rates: dict[int, Rate], counters: int = 0, free: int = 0xFF) -> list[Source]:
    """An event whose `free` unit-mask bits combine: each key counts when all of its bits are set."""
    return [Source(event | bits << 8, rate, counters, EVERY_BIT & ~((free & ~bits) << 8))
            for bits, rate in rates.items()]


@dataclass
class Pmu:
    name: str
    kind: str  # core, big, small, box, free or msr
    counters: int  # a bit for each general counter
    domains: list[int]  # per CPU; CPUs of one domain share the counters, -1 has none
    activity: Activity
    sources: list[Source]
    files: Files
    setup: list[str] = field(default_factory=list)

    def rates(self, workload: Workload) -> Iterator[str]:
        yield f"pmu {self.name} {self.kind} {self.counters:#x} {join(self.domains)}"
        cpus = [self.activity(workload, cpu) for cpu in range(len(self.domains))]
        for s in self.sources:
            rates = (round(rate_of(s.rate, a)) for a in cpus)
            yield f"source {s.mask:#x} {s.value:#x} {s.counters or self.counters:#x} {s.filter:#x} {join(rates)}"

    def lines(self, workload: Workload) -> list[str]:
        keep = f"keep {self.config_bits():#x}"
        return [*self.rates(workload), keep, *self.setup, *file_lines(self.files), "publish"]

    def config_bits(self) -> int:
        """Drivers drop the bits that no format field names, such as the enable and ring bits of a raw code."""
        bits = 0
        for path, text in self.files.items():
            if path.startswith("format/") and text.startswith("config:") and path[7:] not in UNMODELLED_FIELDS:
                for low, _, high in (span.partition("-") for span in text[7:].split(",")):
                    bits |= (2 << int(high or low)) - (1 << int(low))
        return bits


@dataclass
class Chip:
    name: str
    bus: str
    address: int
    files: Files

    def lines(self, workload: Workload) -> list[str]:
        return [f"hwmon {self.name} {self.bus} {self.address}", *file_lines(self.files), "publish"]


@dataclass
class Machine:
    name: str
    about: str
    vendor: str
    signature: tuple[int, int, int]  # family, model, stepping
    brand: str
    parts: Callable[["Machine"], list[Pmu | Chip]]
    sockets: int = 2
    cores: int = 2  # per socket
    threads: int = 2  # per core
    dies: int = 1  # per socket, each with its own fabric and sensor; AMD only
    channels: int = 0  # per socket
    memory_mts: int = 3200  # what firmware reports as the configured speed
    empty_channels: tuple[tuple[int, int], ...] = ()
    watchdog: bool = True
    guest_share: int = 0  # per mille of the work that runs inside virtual machines
    topdown_per_cpu: bool = True  # with SMT before Ice Lake, only the sum over a core means anything
    virtual: bool = False
    has_l3: bool = True  # without one, the l3_ rates stand for the loads that memory answers
    tjmax: int | None = 100
    package_sensor: bool = True
    lacks: str = ""  # figures that its counters cannot give; a monitor omits them or marks an estimate
    estimate: Estimate | None = None  # of cycle loss, where that is among them
    uncorrected: bool = False  # it has too few counters for Intel's corrections to top-down
    second_level: bool = False  # of top-down

    @property
    def cpus(self) -> int:
        return self.sockets * self.cores * self.threads

    def socket_of(self, cpu: int) -> int:
        return cpu // (self.cores * self.threads)

    def core_of(self, cpu: int) -> int:
        return cpu // self.threads

    def die_of(self, cpu: int) -> int:
        return self.core_of(cpu) * self.dies // self.cores

    def per_cpu(self, domain: Callable[[int], int]) -> list[int]:
        return [domain(cpu) for cpu in range(self.cpus)]

    def core_celsius(self, cpu: int) -> int:
        return 44 + 9 * self.socket_of(cpu) + 3 * (self.core_of(cpu) % self.cores % 4)

    def package_celsius(self, socket: int) -> int:
        return 55 + 9 * socket


def join(values: Iterable[int]) -> str:
    return " ".join(map(str, values))


def file_lines(files: Files) -> list[str]:
    return [f"file {path} {text}" for path, text in files.items()]


def formats(**fields: str) -> Files:
    return {f"format/{name}": bits if ":" in bits else f"config:{bits}" for name, bits in fields.items()}


def aliases(events: dict[str, str], scale: str = "", unit: str = "") -> Files:
    files = {f"events/{name}": terms for name, terms in events.items()}
    for name in events if scale else ():
        files |= {f"events/{name}.scale": scale, f"events/{name}.unit": unit}
    return files


def of_cpu(workload: Workload, cpu: int) -> Rates:
    return workload.cpus[cpu]


def of_socket(workload: Workload, cpu: int) -> Rates:
    return workload.sockets[workload.machine.socket_of(cpu)]


def of_channels(*channels: int) -> Activity:
    return lambda w, cpu: total(w.channels[w.machine.socket_of(cpu)][c] for c in channels)


def of_memory(workload: Workload, cpu: int) -> Rates:
    return total(workload.channels[workload.machine.socket_of(cpu)])


def box(m: Machine, name: str, activity: Activity, sources: list[Source], files: Files, counters: int = 0xF) -> Pmu:
    """An uncore PMU with one instance a socket. With no counters to program, it is free-running."""
    return Pmu(name, "box" if counters else "free", counters, m.per_cpu(m.socket_of), activity, sources, files)


GENERIC = ("cpu-cycles", "instructions", "cache-references", "cache-misses", "branch-instructions",
           "branch-misses", "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles")


def core_pmu(m: Machine, counters: int, sources: list[Source], generic: dict[str, int], files: Files) -> Pmu:
    def terms(config: int) -> str:
        event, umask = config & 0xFF | config >> 32 << 8, config >> 8 & 0xFF
        return f"event={event:#04x}" + (f",umask={umask:#04x}" if umask else "")

    cycles = next(s for s in sources if s.value == generic["cpu-cycles"])
    setup = [f"generic 0 {GENERIC.index(event)} {config:#x}" for event, config in generic.items()]
    setup.append(f"shares {900 - m.guest_share} 100 {m.guest_share}")
    if m.watchdog:
        setup.append(f"held {cycles.counters or counters:#x}")
    files = files | aliases({event: terms(config) for event, config in generic.items()})
    return Pmu("cpu", "core", counters, m.per_cpu(int), of_cpu, sources, files, setup)


def hybrid(m: Machine, *kinds: Pmu) -> list[Pmu]:
    """Deals the CPUs out evenly to the kinds of core, the biggest first."""
    names = ("cpu_core", "cpu_atom", "cpu_lowpower")
    return [replace(pmu, name=names[n], kind="small" if n else "big",
                    domains=[cpu if cpu * len(kinds) // m.cpus == n else -1 for cpu in range(m.cpus)])
            for n, pmu in enumerate(kinds)]


def with_counters(pmu: Pmu, general: int) -> Pmu:
    """The PMU as a hypervisor shows it that keeps some general counters back."""
    withheld = pmu.counters & ~general
    return replace(pmu, counters=general, sources=[replace(s, counters=s.counters & ~withheld) for s in pmu.sources])


def silent(pmu: Pmu) -> Pmu:
    """The PMU as a hypervisor shows it that accepts every event and counts none."""
    return filtered(pmu, lambda config: False)


def filtered(pmu: Pmu, counts: Callable[[int], bool]) -> Pmu:
    """The PMU as a hypervisor shows it that accepts every event and counts some."""
    sources = [s if counts(s.value) else replace(s, rate="none") for s in pmu.sources]
    return replace(pmu, sources=[Source(0, "none", mask=0), *sources])


def msr(m: Machine) -> Pmu:
    events = {"tsc": (0, "tsc")}
    if not m.virtual:
        events |= {"aperf": (1, "cycles"), "mperf": (2, "ref")}
        events |= {"smi": (4, "none")} if m.vendor == "intel" else {"irperf": (6, "inst")}
    files = formats(event="0-63") | aliases({name: f"event={code:#04x}" for name, (code, _) in events.items()})
    return Pmu("msr", "msr", 0, m.per_cpu(int), of_cpu, [Source(*event) for event in events.values()], files)


def power(m: Machine, **domains: Rate) -> Pmu:
    """The package's energy, and that of further domains, each given in watts."""
    codes = {"cores": 1, "pkg": 2, "ram": 3, "gpu": 4, "psys": 5}

    def energy(watts: Rate) -> Rate:
        return lambda a: rate_of(watts, a) * 2**32

    domains = {"pkg": "package_watts", **domains}
    files = formats(event="0-7") | aliases({f"energy-{name}": f"event={codes[name]:#04x}" for name in domains},
                                           "2.3283064365386962890625e-10", "Joules")
    return box(m, "power", of_socket, [Source(codes[name], energy(watts)) for name, watts in domains.items()], files, 0)
