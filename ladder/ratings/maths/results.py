"""A table of head-to-head results, and how much evidence each of its rows is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.elo import ELO_PER_LOGIT
from ladder.ratings.maths.pairs import PairResult

# Luck is judged by a model of good play on both sides, so it says little past this lead, in Elo.
ONE_SIDED = 400
# A version's noise is measured as if it had also played this many pairs of coin tosses.
IMAGINED_PAIRS = 2
_COIN_TOSS_VARIANCE = 0.5  # of the points in a pair


class Measured(NamedTuple):
    """For each row of the results, sums over those of its pairs whose luck was measured."""

    pairs: Floats
    points: Floats
    adjusted: Floats  # points less luck
    adjusted_squared: Floats


@dataclass(frozen=True)
class Results:
    """A row for each two versions that have met: their matches, and the first one's points."""

    first: Ints
    second: Ints
    matches: Floats
    points: Floats
    repeats: Floats | float = 0
    measured: Measured | None = None

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int, PairResult]]) -> Self:
        """From single pairs, each with the numbers of its first and its second version."""
        sums: dict[tuple[int, int], Floats] = {}
        for first, second, (points, luck, repeats) in pairs:
            if first > second:
                first, second, points, luck = second, first, 2 - points, luck and -luck
            measured = (
                (0,) * 4 if luck is None else (1, points, points - luck, (points - luck) ** 2)
            )
            row = sums.setdefault((first, second), np.zeros(7))
            row += (2, points, repeats, *measured)
        firsts, seconds = np.array(list(sums), dtype=np.intp).reshape(-1, 2).T
        matches, scored, repeated, *rest = np.array(list(sums.values())).reshape(-1, 7).T
        return cls(firsts, seconds, matches, scored, repeated, Measured(*rest))

    def only(self, rows: Flags) -> Self:
        return replace(
            self,
            first=self.first[rows],
            second=self.second[rows],
            matches=self.matches[rows],
            points=self.points[rows],
            repeats=np.broadcast_to(self.repeats, rows.shape)[rows],
            measured=self.measured and Measured(*(sums[rows] for sums in self.measured)),
        )

    def leads(self, strength: Floats) -> Floats:
        """For each row, how far its first version is ahead of its second."""
        return strength[self.first] - strength[self.second]

    def table(self, values: Floats, size: int) -> Sparse:
        """The symmetric matrix that holds each row's value at its two versions."""
        own, other, rows = self._entries
        starts = own.searchsorted(np.arange(size + 1))
        return sparse.csr_array((values[rows], other, starts), shape=(size, size))

    def per_version(self, values: Floats, size: int) -> Floats:
        """For each version, the sum of the values of its rows."""
        sums = np.bincount(self.first, values, size) + np.bincount(self.second, values, size)
        return sums.astype(np.float64)

    @property
    def fresh(self) -> Floats:
        """The part of each row's matches that are no repeats."""
        return 1 - self.repeats / self.matches

    def plain(self) -> tuple[Floats, Floats]:
        """The matches and points to fit. Repeats shape a row's share, but add no weight to it."""
        return self.fresh * self.matches, self.fresh * self.points

    def without_luck(self, strength: Floats, trust: Floats) -> tuple[Floats, Floats] | None:
        """The same with luck taken out, or None if that helps in no row.

        A pair whose points less luck vary a third as much as plain points do counts three times.
        """
        if self.measured is None:
            return None
        measured = self.measured
        lead = self.leads(strength)
        chance = expit(lead)
        close = np.abs(lead) < ONE_SIDED / ELO_PER_LOGIT
        noise = self._noise(measured, 2 * chance, close * self.fresh * trust, len(strength))
        worth = 2 * chance * (1 - chance) / np.maximum(noise[self.first], noise[self.second])
        helps = close & (worth > 1) & (measured.pairs > 0)
        if not helps.any():
            return None
        matches = self.matches + helps * (worth - 1) * 2 * measured.pairs
        points = self.points + helps * (worth * measured.adjusted - measured.points)
        return self.fresh * matches, self.fresh * points

    def _noise(self, measured: Measured, expected: Floats, weight: Floats, size: int) -> Floats:
        """For each version, the variance of a pair's points less luck. Erratic play raises it."""
        misses = measured.adjusted_squared - 2 * expected * measured.adjusted
        misses += measured.pairs * expected**2
        squares = self.per_version(weight * misses, size) + IMAGINED_PAIRS * _COIN_TOSS_VARIANCE
        # One pair's worth went into fitting the version's strength.
        return squares / (self.per_version(weight * measured.pairs, size) + IMAGINED_PAIRS - 1)

    @cached_property
    def _entries(self) -> tuple[Ints, Ints, Ints]:
        """Each row as both of its versions see it, in the order of those versions."""
        own, other = np.r_[self.first, self.second], np.r_[self.second, self.first]
        order = own.argsort(kind="stable")
        return own[order], other[order], order % max(len(self.first), 1)
