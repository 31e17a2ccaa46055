"""The values that `tune` may give to a constant."""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass

from bots.constants import BadConstant, constant_named, find_constants, parse_values, read_value
from bots.named import NamedBot
from ladder.cli.terminal import Unusable

_STEPS = 160  # of a range. With these, one of up to 100 whole numbers leaves none out.
_LONGEST_LIST = 30
_HOW = "Give --vary a range or a list, as in {0}=0.5:2 or {0}=1,2,5, not {1!r}."


@dataclass(frozen=True)
class Range:
    """`texts` are the values as one types them. `old` is None if the bot computes it."""

    name: str
    values: Sequence[object]
    texts: Sequence[str]
    places: Sequence[float | None]  # from 0 to 1, or None in a list
    old: object
    start: int  # the index of the old value, or else of the one to begin with

    @property
    def has_old(self) -> bool:
        return self.old is not None and self.values[self.start] == self.old


def read_ranges(bot: NamedBot, texts: Sequence[str]) -> list[Range]:
    constants = find_constants(bot.bundle)
    ranges: dict[str, Range] = {}
    for text in texts:
        if not all(map(str.strip, text.partition("="))):
            raise Unusable(_HOW.format(text.strip("= ") or "NAME", text))
        try:
            for name, values in parse_values(text).items():
                if name in ranges:
                    raise Unusable(f"--vary names {name} twice.")
                old, listed = constant_named(constants, name).value, _split(values)
                read = _range(name, values, old) if len(listed) < 2 else _list(name, listed, old)
                ranges[name] = read
        except BadConstant as error:
            raise Unusable(f"{bot.source}: {error}") from error
    return list(ranges.values())


def _split(text: str) -> list[str]:
    """At its commas, but for those within brackets or quotes."""
    try:
        items = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        items = None
    if isinstance(items, ast.Tuple):
        return [ast.get_source_segment(text, item) or "" for item in items.elts]
    return [item.strip() for item in text.split(",") if item.strip()]


def _list(name: str, texts: Sequence[str], old: object) -> Range:
    if len(texts) > _LONGEST_LIST:
        raise Unusable(f"A list has at most {_LONGEST_LIST} values. Give {name} fewer, or a range.")
    values = [read_value(name, text, old) for text in texts]
    if any(values.count(value) > 1 for value in values):
        raise Unusable(f"The list of {name} has a value twice.")
    start = values.index(old) if old in values else 0
    return Range(name, values, texts, [None] * len(values), old, start)


def _range(name: str, bounds: str, old: object) -> Range:
    """Its values are closer together near the ends, where a small step is often a large change."""
    if isinstance(old, bool) or not isinstance(old, int | float | None):
        raise Unusable(f"{name} is not a number. List its values, with commas between them.")
    try:
        low, high = map(float, bounds.split(":"))
    except ValueError:
        raise Unusable(_HOW.format(name, bounds)) from None
    if not -1e100 < low < high < 1e100:
        raise Unusable(f"The range of {name} must run from a lower number to a higher one.")
    is_whole = isinstance(old, int) and "." not in bounds and low % 1 == high % 1 == 0

    span = high - low
    found = {old} if old is not None and low <= old <= high else set()
    found |= {int(low), int(high)} if is_whole else {low, high}
    for step in range(1, _STEPS):
        share = (1 - math.cos(math.pi * step / _STEPS)) / 2
        # Only as many digits as tell it from the next.
        digits = math.ceil(-math.log10(span) - math.log10(math.sin(math.pi * step / _STEPS) / 100))
        value = round(low + share * span, None if is_whole else digits)
        found.add(max(low, min(value + 0, high)))  # adding 0 turns -0.0 into 0.0
    values = sorted(found)
    places = [(value - low) / span for value in values]
    aim = low + span / 2 if old is None else old
    start = min(range(len(values)), key=lambda at: abs(values[at] - aim))
    return Range(name, values, list(map(str, values)), places, old, start)
