"""The sums that a fit reads, and what one seed adds to them. Standard library only.

A house bot may stand in a lineup more than once. Only the first of its places is counted.
"""

import operator
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple, TypeVar

from engine.outcome import points
from ladder.ratings.maths.pairs import Seed

# Fractions are rounded to binary ones, so that their sums are exact and the same in any order.
LUCK_STEP = 2**-10
MATCH_STEP = 2**-24


class Counts(NamedTuple):
    """By place: the matches of two versions, as the one with the lower number sees them."""

    wins: float = 0
    draws: float = 0
    losses: float = 0
    repeats: float = 0
    # Sums over the seeds whose luck was measured. Adjusted points are points less luck.
    measured_pairs: float = 0
    measured_points: float = 0
    adjusted_points: float = 0
    adjusted_squared: float = 0
    # Only with more than two seats.
    shared: float = 0  # the part of these matches that is other rivals': 2/3, with three rivals
    points_squared: float = 0  # of each seed


class ScoreCounts(NamedTuple):
    """By score: the matches of one version against one set of rivals."""

    matches: float = 0
    seeds: float = 0  # in which a score of its own counted
    total: float = 0  # of its mean score in each of those
    squares: float = 0

    @property
    def mean(self) -> float | None:
        return self.total / self.seeds if self.seeds else None


# A version, and its rivals in order.
Company = tuple[int, tuple[int, ...]]

_Key = TypeVar("_Key")
_Counts = TypeVar("_Counts", Counts, ScoreCounts)


def by_place(seed: Seed) -> Iterator[tuple[tuple[int, int], Counts]]:
    """Each finishing order is split into all its pairs of versions."""
    versions = sorted(set(seed.lineup))
    for low, high in combinations(versions, 2):
        one, other = seed.lineup.index(low), seed.lineup.index(high)
        taken = [points(leg[one], leg[other]) for leg in seed.legs]
        won = sum(taken)
        counts = Counts(taken.count(1), taken.count(0.5), taken.count(0), seed.repeats)
        if seed.luck is not None:
            adjusted = won - _rounded(-seed.luck if one else seed.luck, LUCK_STEP)
            counts = Counts(*counts[:4], 1, won, adjusted, adjusted**2)
        if len(seed.lineup) > 2:
            shared = len(taken) * _rounded(1 - 1 / (len(versions) - 1), MATCH_STEP)
            counts = counts._replace(shared=shared, points_squared=won**2)
        yield (low, high), counts


def by_score(seed: Seed) -> Iterator[tuple[Company, ScoreCounts]]:
    for version in sorted(set(seed.lineup)):
        rivals = sorted(seed.lineup)
        rivals.remove(version)
        score = seed.score(seed.lineup.index(version))
        scored = () if score is None else (1, score, score * score)
        yield (version, tuple(rivals)), ScoreCounts(len(seed.legs), *scored)


def add_up(sums: dict[_Key, _Counts], more: Iterable[tuple[_Key, _Counts]]) -> dict[_Key, _Counts]:
    """Add to `sums`, and return it."""
    for key, counts in more:
        before = sums.get(key)
        sums[key] = type(counts)(*map(operator.add, before, counts)) if before else counts
    return sums


def _rounded(value: float, step: float) -> float:
    return round(value / step) * step
