"""The right values of the estimates of cycle loss, as docs/hardware.md defines them."""

from collections.abc import Callable

from rates import Rates

# From a CPU's rates, the cycles a second that it loses to L2 and to L3; None where there is no such figure.
Losses = tuple[float | None, float]
Estimate = Callable[[Rates], Losses]


def within(bound: float, l2: float, l3: float, others: float = 0) -> tuple[float, float]:
    """Cuts the costs down in proportion, so that together they are at most the bound."""
    weight = min(1, bound / (l2 + l3 + others)) if l3 else 0
    return l2 * weight, l3 * weight


def core2(a: Rates) -> Losses:
    return None, min(a["cycles"], 180 * a["l2_miss"])


def nehalem(a: Rates) -> Losses:
    """A fifth of the model's L3 hits are snooped."""
    return within(a["cycles"], (0.8 * 35 + 0.2 * 74) * a["l3_hit"], 180 * a["l3_miss"])


def split_stalls(a: Rates) -> Losses:
    l3 = a["stall_l2"] * 7 * a["l3_miss"] / (a["l3_hit"] + 7 * a["l3_miss"]) if a["l3_miss"] else 0
    return a["stall_l2"] - l3, l3


def timed_misses(a: Rates) -> Losses:
    return within(a["cycles"], 35 * a["l3_hit"], (35 + a["miss_clocks"]) * a["l3_miss"])


def untimed_misses(a: Rates) -> Losses:
    return within(a["cycles"], 35 * a["l3_hit"], 120e-9 * a["tsc"] * a["l3_miss"])


def shared_stalls(a: Rates) -> Losses:
    return within(a["stall_l1"], 350 * a["l3_hit"], 1800 * a["l3_miss"], 140 * a["l2_hit"])
