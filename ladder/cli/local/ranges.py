"""The values that `tune` may give to a constant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bots.constants import BadConstant, Constant, constant_named, find_constants
from bots.named import NamedBot
from ladder.cli.terminal import Unusable


@dataclass(frozen=True)
class Range:
    """A place in it runs from 0 at `low` to 1 at `high`. `old` is None if the bot computes it."""

    name: str
    low: float
    high: float
    is_whole: bool
    old: float | None

    @property
    def start(self) -> float:
        """The place of the old value, or the nearest one."""
        if self.old is None:
            return 0.5
        return max(0.0, min((self.old - self.low) / (self.high - self.low), 1.0))

    @property
    def grain(self) -> float:
        return 1 / (self.high - self.low) if self.is_whole else 0.0

    def value(self, place: float) -> float:
        """With only as many digits as tell about a thousand values apart."""
        exact = self.low + place * (self.high - self.low)
        if self.is_whole:
            return math.floor(exact + 0.5)
        digits = 3 - math.ceil(math.log10(self.high - self.low))
        return max(self.low, min(round(exact, digits), self.high))


def read_ranges(bot: NamedBot, texts: Sequence[str]) -> list[Range]:
    constants = find_constants(bot.bundle)
    ranges: dict[str, Range] = {}
    for text in ",".join(texts).split(","):
        name, _, bounds = map(str.strip, text.partition("="))
        if name in ranges:
            raise Unusable(f"--vary names {name} twice.")
        try:
            ranges[name] = _range(name, bounds, constant_named(constants, name))
        except BadConstant as error:
            raise Unusable(f"{bot.source}: {error}") from error
    return list(ranges.values())


def _range(name: str, bounds: str, constant: Constant) -> Range:
    old = constant.value
    if isinstance(old, bool) or not isinstance(old, int | float | None):
        raise Unusable(f"{name} is not a number. Try its values with `escalera league`.")
    try:
        low, high = map(float, bounds.split(":"))
    except ValueError:
        raise Unusable(f"Give --vary a range, as in {name}=0.5:2, not {bounds!r}.") from None
    if not -1e100 < low < high < 1e100:
        raise Unusable(f"The range of {name} must run from a lower number to a higher one.")
    is_whole = isinstance(old, int) and "." not in bounds and low % 1 == high % 1 == 0
    return Range(name, low, high, is_whole, old)
