"""Named counts a second: what one CPU, channel or socket is doing."""

from collections.abc import Callable, Iterable


class Rates(dict[str, float]):
    """A name that was never set reads 0. By convention "none" is such a name."""

    def __missing__(self, name: str) -> float:
        return 0


Rate = str | Callable[[Rates], float]


def rate_of(rate: Rate, rates: Rates) -> float:
    return rates[rate] if isinstance(rate, str) else rate(rates)


def total(parts: Iterable[Rates]) -> Rates:
    result = Rates()
    for rates in parts:
        for name, rate in rates.items():
            result[name] += rate
    return result


def part(name: str, factor: float) -> Rate:
    return lambda a: a[name] * factor


def both(first: str, second: str) -> Rate:
    return lambda a: a[first] + a[second]


def beyond(whole: str, contained: str) -> Rate:
    return lambda a: a[whole] - a[contained]
