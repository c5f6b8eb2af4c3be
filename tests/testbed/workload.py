"""What a modelled machine is doing, in counts a second, and the figures a monitor should show for it."""

import random
from typing import TYPE_CHECKING, Any

from rates import Rates, total

if TYPE_CHECKING:
    from describe import Machine

Figures = dict[str, Any]

WORKLOADS = ("steady", "shifted", "idle")
TOPDOWN = ("retiring", "frontend", "bad_spec", "backend")
LINE_BYTES = 64
BUS_BYTES = 8


def cpu_activity(rng: random.Random, nominal_hz: float, busy: float, machine: "Machine") -> Rates:
    """One logical CPU. It issues demand loads only, so every family of miss events agrees."""
    a = Rates(tsc=nominal_hz, ref=nominal_hz * busy)
    a["cycles"] = a["ref"] * rng.uniform(0.8, 1.35)
    a["inst"] = a["cycles"] * rng.uniform(0.3, 2.4)
    a["l2_hit"] = a["inst"] * rng.uniform(0.005, 0.04)
    a["l3_hit"] = a["inst"] * rng.uniform(0.001, 0.003) * machine.has_l3
    a["l3_miss"] = a["inst"] * rng.uniform(0.0003, 0.001)
    a["l2_miss"] = a["l3_hit"] + a["l3_miss"]
    from_dram = a["l3_miss"] * 0.85  # other caches answer the rest
    a["remote_dram"] = from_dram * rng.uniform(0.05, 0.6) * (machine.sockets > 1)
    a["local_dram"] = from_dram - a["remote_dram"]
    a["stall_l3"] = a["cycles"] * rng.uniform(0.05, 0.35)
    a["stall_l2"] = a["stall_l3"] + a["cycles"] * rng.uniform(0.04, 0.15) * machine.has_l3
    a["stall_l1"] = a["stall_l2"] + a["cycles"] * 0.04
    a["stall"] = a["stall_l1"] + a["cycles"] * 0.06
    a["branches"] = a["inst"] * 0.18
    a["branch_misses"] = a["branches"] * rng.uniform(0.002, 0.04)
    # Top-down shares, in cycles; each core type multiplies them by its issue width.
    a["retiring"] = a["cycles"] * rng.uniform(0.1, 0.45)
    a["frontend"] = a["cycles"] * rng.uniform(0.04, 0.2)
    a["bad_spec"] = a["cycles"] * rng.uniform(0.02, 0.1)
    a["backend"] = a["cycles"] - a["retiring"] - a["frontend"] - a["bad_spec"]
    a["memory_bound"] = a["backend"] * a["stall_l1"] / a["stall"] if busy else 0
    # Before Lion Cove, the hardware books these parts of bad speculation and of the backend under other shares.
    a["dropped"] = 0.3 * a["bad_spec"]
    a["cleared"] = 0.1 * a["bad_spec"]
    return a


def channel_activity(rng: random.Random, load: float) -> Rates:
    """One DRAM channel, in 64-byte column accesses."""
    a = Rates(read=load * rng.uniform(3e7, 1.5e8), write=load * rng.uniform(1e7, 6e7), clock=1.3e9)
    a["cas"] = a["read"] + a["write"]
    a["page_miss"] = a["cas"] * rng.uniform(0.05, 0.3)
    a["page_empty"] = a["cas"] * rng.uniform(0.1, 0.3)
    a["activate"] = a["page_miss"] + a["page_empty"]
    a["read_queue_cycles"] = a["read"] * rng.uniform(25, 50)
    return a


class Workload:
    def __init__(self, machine: "Machine", name: str, seed: int, nominal_hz: float) -> None:
        rng = random.Random(f"{machine.name}/{name}/{seed}")
        idle = name == "idle"
        self.machine, self.nominal_hz = machine, nominal_hz
        self.cpus = [
            cpu_activity(rng, nominal_hz, (0.0 if cpu % 2 else 0.001) if idle else rng.uniform(0.15, 1.0), machine)
            for cpu in range(machine.cpus)
        ]
        self.channels = [
            [
                Rates() if (socket, channel) in machine.empty_channels else channel_activity(rng, 0 if idle else 1)
                for channel in range(machine.channels)
            ]
            for socket in range(machine.sockets)
        ]
        self.sockets = [
            Rates(package_watts=rng.uniform(90, 250), dram_watts=rng.uniform(10, 40),
                  link_out_bytes_per_s=rng.uniform(1e9, 6e9), miss_latency_ns=rng.uniform(80, 220),
                  local_share=rng.uniform(0.5, 0.95) if machine.sockets > 1 else 1)
            for _ in range(machine.sockets)
        ]
        for cpu, a in enumerate(self.cpus):
            socket = machine.socket_of(cpu)
            cores = total(rates for other, rates in enumerate(self.cpus) if machine.socket_of(other) == socket)
            ghz = cores["cycles"] / cores["ref"] * nominal_hz / 1e9
            a["miss_clocks"] = self.sockets[socket]["miss_latency_ns"] * ghz

    def core_sleep(self, cpu: int) -> float:
        """The share of time that this CPU's physical core spends in C6."""
        siblings = [c for c in range(self.machine.cpus) if self.machine.core_of(c) == self.machine.core_of(cpu)]
        return 0.8 * (1 - max(self.cpus[c]["ref"] for c in siblings) / self.nominal_hz)

    def figures(self, cpus: list[Rates]) -> Figures:
        undefined = () if self.machine.has_l3 else ("l3_hit", "l3_misses_per_s", "l2_loss")
        figures = cpu_figures(cpus, self.nominal_hz) | dict.fromkeys(undefined) | {"estimates": self.estimates(cpus)}
        return figures | (second_level(cpus) if self.machine.second_level else {})

    def estimates(self, cpus: list[Rates]) -> Figures:
        if self.machine.uncorrected:
            a = total(cpus)
            return {"frontend": ratio(a["frontend"] + a["dropped"], a["cycles"]),
                    "backend": ratio(a["backend"] - a["cleared"], a["cycles"])}
        if not self.machine.estimate:
            return {}
        l2, l3 = zip(*map(self.machine.estimate, cpus))
        cycles = total(cpus)["cycles"]
        return {"l3_loss": ratio(sum(l3), cycles)} | ({} if None in l2 else {"l2_loss": ratio(sum(l2), cycles)})

    def socket_truth(self, socket: int) -> Figures:
        m = self.machine
        row: Figures = {"socket": socket}
        row |= self.figures([a for cpu, a in enumerate(self.cpus) if m.socket_of(cpu) == socket])
        row |= memory_figures(self.channels[socket], m.memory_mts) | self.sockets[socket]
        if not row["total_bytes_per_s"]:
            row |= {"local_share": None, "miss_latency_ns": None}
        row["celsius"] = m.package_celsius(socket) if m.package_sensor else None
        row["channels"] = [memory_figures([channel], m.memory_mts) for channel in self.channels[socket]]
        return row

    def cpu_truth(self, cpu: int) -> Figures:
        m = self.machine
        row: Figures = {"cpu": cpu, "socket": m.socket_of(cpu), "c6": self.core_sleep(cpu),
                        "celsius": m.core_celsius(cpu) if m.vendor == "intel" else None}
        return row | self.figures([self.cpus[cpu]]) | dict.fromkeys(() if m.topdown_per_cpu else TOPDOWN)

    def truth(self) -> Figures:
        """None stands for a figure that has no one right value."""
        m = self.machine
        channels = [channel for socket in self.channels for channel in socket]
        return {
            "machine": m.name,
            "nominal_ghz": self.nominal_hz / 1e9,
            "tjmax": m.tjmax,
            "lacks": m.lacks.split(),
            "system": self.figures(self.cpus) | memory_figures(channels, m.memory_mts),
            "sockets": [self.socket_truth(socket) for socket in range(m.sockets)],
            "cpus": [self.cpu_truth(cpu) for cpu in range(m.cpus)],
        }


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def cpu_figures(cpus: list[Rates], nominal_hz: float) -> Figures:
    a = total(cpus)
    return {
        "ipc": ratio(a["inst"], a["cycles"]),
        "exec": a["inst"] / a["tsc"],
        "freq": a["cycles"] / a["tsc"],
        "util": a["ref"] / a["tsc"],
        "active_ghz": ratio(a["cycles"] * nominal_hz / 1e9, a["ref"]),
        "instructions_per_s": a["inst"],
        "cycles_per_s": a["cycles"],
        "l2_misses_per_s": a["l2_miss"],
        "l3_misses_per_s": a["l3_miss"],
        "l2_hit": ratio(a["l2_hit"], a["l2_hit"] + a["l2_miss"]),
        "l3_hit": ratio(a["l3_hit"], a["l2_miss"]),
        "remote_share": ratio(a["remote_dram"], a["local_dram"] + a["remote_dram"]),
        "l2_loss": ratio(a["stall_l2"] - a["stall_l3"], a["cycles"]),
        "l3_loss": ratio(a["stall_l3"], a["cycles"]),
    } | {share: ratio(a[share], a["cycles"]) for share in TOPDOWN}


def second_level(cpus: list[Rates]) -> Figures:
    a = total(cpus)
    cycles = {"fetch_latency": 0.6 * a["frontend"], "fetch_bandwidth": 0.4 * a["frontend"],
              "mispredicts": 0.9 * a["bad_spec"], "machine_clears": 0.1 * a["bad_spec"],
              "memory_bound": a["memory_bound"], "core_bound": a["backend"] - a["memory_bound"],
              "heavy_ops": 0.1 * a["retiring"], "light_ops": 0.9 * a["retiring"]}
    return {share: ratio(count, a["cycles"]) for share, count in cycles.items()}


def memory_figures(channels: list[Rates], memory_mts: int) -> Figures:
    a = total(channels)
    active = sum(channel["cas"] > 0 for channel in channels)
    return {
        "read_bytes_per_s": a["read"] * LINE_BYTES,
        "write_bytes_per_s": a["write"] * LINE_BYTES,
        "total_bytes_per_s": a["cas"] * LINE_BYTES,
        "peak_share": ratio(a["cas"] * LINE_BYTES, active * memory_mts * 1e6 * BUS_BYTES),
        "read_share": ratio(a["read"], a["cas"]),
        "page_hit": ratio(a["cas"] - a["activate"], a["cas"]),
        "page_empty": ratio(a["page_empty"], a["cas"]),
        "page_miss": ratio(a["page_miss"], a["cas"]),
    }
