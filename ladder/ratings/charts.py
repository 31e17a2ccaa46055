"""The geometry of the drawings, in percent of their width and height. Templates draw it as SVG."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple, Self

LEAST_ELO_SPAN = 100
LABEL_ROOM = 9


def round_step(least: float) -> float:
    """The first of 0.5, 1, 2, 5, 10, 20 and their like that is large enough."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


@dataclass(frozen=True)
class Scale:
    """An axis of Elo, or of score."""

    low: float
    high: float

    @classmethod
    def over(cls, values: Iterable[float], *, by_score: bool = False) -> Self:
        ordered = sorted(values)
        low, high = ordered[0], ordered[-1]
        least_span = (abs(high) / 100 or 1) if by_score else LEAST_ELO_SPAN
        margin = max((high - low) * 0.06, (least_span - (high - low)) / 2)
        return cls(low - margin, high + margin)

    def at(self, value: float) -> float:
        """What lies off the scale is drawn at its end."""
        return round(min(max((value - self.low) / (self.high - self.low), 0), 1) * 100, 2)

    def ticks(self) -> list[tuple[float, float]]:
        """Round values with their places, clear of the ends so that their labels fit."""
        step = round_step((self.high - self.low) / 6)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = [int(n * step) if step >= 1 else round(n * step, 12) for n in steps]
        return [(value, self.at(value)) for value in values if 5 <= self.at(value) <= 95]


class Point(NamedTuple):
    at: datetime
    version: int
    figure: float
    low: float
    high: float


class Stretch(NamedTuple):
    """The points of one version, as a line in a band."""

    label: str
    x: float
    line: str
    band: str


@dataclass(frozen=True)
class History:
    stretches: list[Stretch]
    ticks: list[tuple[float, float]]
    first: Point
    last: Point


def history(points: Sequence[Point], *, by_score: bool = False) -> History | None:
    """Points are spaced evenly, since a rating moves most in the first minutes of a version."""
    if not points:
        return None
    runs = [list(run) for _, run in groupby(points, key=lambda point: point.version)]
    # The first intervals of a version are so wide that they would flatten everything else.
    settled = [bound for run in runs for bound in (run[-1].low, run[-1].high)]
    scale = Scale.over([*settled, *(point.figure for point in points)], by_score=by_score)
    runs = [run * 2 if len(run) == 1 else run for run in runs]
    width = 100 / sum(len(run) - 1 for run in runs)

    stretches, start, labelled = [], 0.0, -math.inf
    for run in runs:
        placed = [(start + n * width, point) for n, point in enumerate(run)]
        upper = [(x, point.high) for x, point in placed]
        lower = [(x, point.low) for x, point in reversed(placed)]
        line = _path(scale, [(x, point.figure) for x, point in placed])
        label = f"v{run[0].version}" if start - labelled >= LABEL_ROOM else ""
        labelled = start if label else labelled
        stretches.append(Stretch(label, round(start, 2), line, _path(scale, upper + lower)))
        start = placed[-1][0]
    ticks = [(value, round(100 - place, 2)) for value, place in scale.ticks()]
    return History(stretches, ticks, points[0], points[-1])


def _path(scale: Scale, points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{100 - scale.at(y):.2f}" for x, y in points)


class Bar(NamedTuple):
    least: int
    most: int
    matches: int
    x: float
    width: float
    height: float
    labelled: bool


def histogram(values: Sequence[int]) -> list[Bar]:
    step = int(round_step(max((max(values) - min(values)) / 30, 1)))
    counts = Counter(value // step for value in values)
    bins = range(min(counts), max(counts) + 1)
    width, tallest = 100 / len(bins), max(counts.values())
    return [
        Bar(
            least=each * step,
            most=(each + 1) * step - 1,
            matches=counts[each],
            x=round(n * width, 2),
            width=round(width, 2),
            height=round(100 * counts[each] / tallest, 2),
            labelled=each % 5 == 0 or len(bins) < 5,
        )
        for n, each in enumerate(bins)
    ]
