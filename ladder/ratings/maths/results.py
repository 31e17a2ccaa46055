"""A table of head-to-head results, and how much evidence each of its rows is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.counts import Counts, add_up, by_place
from ladder.ratings.maths.elo import ELO_PER_LOGIT
from ladder.ratings.maths.pairs import Seed

# Luck is judged by a model of good play on both sides, so it says little past this lead, in Elo.
ONE_SIDED = 400
# A version's noise is measured as if it had also played this many pairs of coin tosses.
IMAGINED_PAIRS = 2
_COIN_TOSS_VARIANCE = 0.5  # of the points in a pair
# A version's seeds are taken to vary as the whole ladder's do, until it has this much evidence (a
# quarter for each even result), and never to vary less than this share of what coin tosses would.
IMAGINED_SPREAD = 20
LEAST_SPREAD = 0.25


class Measured(NamedTuple):
    """For each row of the results, sums over those of its pairs whose luck was measured."""

    pairs: Floats
    points: Floats
    adjusted: Floats  # points less luck
    adjusted_squared: Floats


@dataclass(frozen=True)
class Results:
    """A row for each two versions that have met: their matches, and the first one's points.

    The other columns are those of `Counts`.
    """

    first: Ints
    second: Ints
    matches: Floats
    points: Floats
    repeats: Floats | float = 0
    measured: Measured | None = None
    seats: int = 2
    draws: Floats | float = 0
    shared: Floats | float = 0
    points_squared: Floats | float = 0

    @classmethod
    def of(cls, seeds: Iterable[Seed], seats: int = 2) -> Self:
        sums = add_up({}, chain.from_iterable(map(by_place, seeds)))
        return cls.from_counts([(*two, *counts) for two, counts in sums.items()], seats)

    @classmethod
    def from_counts(cls, rows: ArrayLike, seats: int) -> Self:
        """Each row has two versions, the lower number first, and then their `Counts`."""
        table = np.asarray(rows, np.float64).reshape(-1, 2 + len(Counts._fields))
        # In a fixed order, so that the same counts give the same ratings to the last digit.
        columns = table[np.lexsort(table.T[:2])].T.copy()
        first, second, wins, draws, losses, repeats, *measured, shared, squared = columns
        who = first.astype(np.intp), second.astype(np.intp)
        played = wins + draws + losses, wins + draws / 2
        return cls(*who, *played, repeats, Measured(*measured), seats, draws, shared, squared)

    def only(self, rows: Flags) -> Self:
        return replace(
            self,
            first=self.first[rows],
            second=self.second[rows],
            matches=self.matches[rows],
            points=self.points[rows],
            repeats=np.broadcast_to(self.repeats, rows.shape)[rows],
            draws=np.broadcast_to(self.draws, rows.shape)[rows],
            shared=np.broadcast_to(self.shared, rows.shape)[rows],
            points_squared=np.broadcast_to(self.points_squared, rows.shape)[rows],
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

    def played(self, size: int) -> Floats:
        """Each version's matches. With more seats, one match is in several of its rows."""
        return np.rint(self.per_version(self.matches - self.shared, size))

    def plain(self) -> tuple[Floats, Floats]:
        """The matches and points to fit. Repeats shape a row's share, but add no weight to it.

        A bot that does well in a match beats all its rivals at once, so that is less evidence than
        as many wins apart: 3 / (n + 1) as much, among n versions.
        """
        versions = 1 + self.matches / (self.matches - self.shared)
        weight = self.fresh * 3 / (versions + 1)
        return weight * self.matches, weight * self.points

    def by_seed(self, strength: Floats, trust: Floats) -> tuple[Floats, Floats]:
        """The same, weighed by how much results vary, compared with tosses of a coin.

        Ties vary less, and so are worth more. With more than two seats whole seeds are measured,
        since the rotations of one may all end alike, and are then worth one match.
        """
        matches, points = self.plain()
        chance, size = expit(self.leads(strength)), len(strength)
        tossed = self.matches * chance * (1 - chance)
        if self.seats == 2:
            seen = tossed - self.draws / 4
        else:
            due = self.seats * chance
            seen = self.points_squared - 2 * due * self.points + due * chance * self.matches
            # One seed's worth went into fitting each version's strength.
            seeds = np.maximum(self.played(size) / self.seats, 2)
            tossed *= 1 - (1 / seeds[self.first] + 1 / seeds[self.second]) / 2
        seen, tossed = trust * seen, trust * tossed
        usual = (seen.sum() + self.seats - 1) / (tossed.sum() + 1)
        spread = (self.per_version(seen, size) + IMAGINED_SPREAD * usual) / (
            self.per_version(tossed, size) + IMAGINED_SPREAD
        )
        spread = np.clip((spread[self.first] + spread[self.second]) / 2, LEAST_SPREAD, self.seats)
        return matches / spread, points / spread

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
