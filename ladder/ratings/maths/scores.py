"""Ratings by score: each version's mean score against today's field.

Versions are numbered from 0 here. They have not met their rivals equally often, so a plain mean
would reward a soft schedule. A regression finds what each rival adds to a version's score, and from
that what the version would score in fair lineups.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.counts import Company, ScoreCounts
from ladder.ratings.maths.elo import ELO_PER_LOGIT, Z95
from ladder.ratings.maths.fit import Ratings, caution_for_tries, is_vague
from ladder.ratings.maths.matchmaker import Competitor

# The limits for a rank and for resting are in Elo. So many matches narrow a mean score to one
# standard deviation as narrow a rating to this.
ELO_PER_DEVIATION = 2 * ELO_PER_LOGIT
# The ratios that are tried, of a seed's own variance to the variance between rivals.
_RATIOS = np.logspace(-8, 4, 37)


class Field:
    """Fair lineups: each rival owner is as likely as any other, and the house fills the rest."""

    def __init__(self, versions: Sequence[Competitor], is_active: Flags, seats: int) -> None:
        self.is_active, self.seats = is_active, seats
        self.sides = np.unique([each.side for each in versions], return_inverse=True)[1]
        self._is_house = np.array([each.house for each in versions])
        self._bots = np.bincount(self.sides, is_active & ~self._is_house)[self.sides]
        self._owners = len(set(self.sides[is_active & ~self._is_house]))
        self._house_bots = np.sum(is_active & self._is_house)

    def share(self, version: Ints, rivals: Ints) -> Floats:
        """How many seats each of those rivals has, on average, in the version's fair lineups."""
        owners = self._owners - (self._bots[version] > 0)
        house_bots = self._house_bots - (self._is_house[version] & self.is_active[version])
        each = np.minimum((self.seats - 1) / np.maximum(owners + (house_bots > 0), 1), 1)
        left = self.seats - 1 - owners * each
        of_house = left / np.maximum(house_bots, 1) * ((rivals != version) | (house_bots == 0))
        of_owner = (
            each / np.maximum(self._bots[rivals], 1) * (self.sides[rivals] != self.sides[version])
        )
        return np.asarray(
            np.where(self._is_house[rivals], of_house, of_owner) * self.is_active[rivals]
        )


@dataclass(frozen=True)
class ScoreFit(Ratings):
    """A version that has no score against today's field has NaN for its figure."""

    field: Field
    vagueness: Floats  # the margin, as so much Elo
    current: Floats  # its matches against today's field
    met: Sparse  # how many of those it has had against each rival


class _Rows(NamedTuple):
    version: Ints
    rivals: Ints  # a column for each other seat
    matches: Floats
    seeds: Floats
    total: Floats
    squares: Floats

    def only(self, rows: Flags | Ints) -> "_Rows":
        return _Rows._make(column[rows] for column in self)

    def variance(self) -> float:
        """Of one seed's score."""
        seeds = max(self.seeds.sum(), 1)
        return float(max(self.squares.sum() / seeds - (self.total.sum() / seeds) ** 2, 0))


def fit_scores(tallies: Mapping[Company, ScoreCounts], field: Field) -> ScoreFit:
    """Only matches whose rivals are all active count."""
    size, active = len(field.is_active), np.flatnonzero(field.is_active)
    ordered = sorted(tallies)
    lineups = np.array([(own, *rivals) for own, rivals in ordered], np.intp).reshape(
        -1, field.seats
    )
    counts = np.array([tallies[key] for key in ordered], np.float64).reshape(-1, 4)
    rows = _Rows(lineups[:, 0], lineups[:, 1:], *counts.T)
    matches = np.bincount(rows.version, rows.matches, size).astype(np.float64)
    rows = rows.only(np.flatnonzero(field.is_active[rows.rivals].all(axis=1)))
    current = np.bincount(rows.version, rows.matches, size).astype(np.float64)
    places = rows.version.repeat(field.seats - 1), rows.rivals.ravel()
    met = sparse.csr_array((rows.matches.repeat(field.seats - 1), places), shape=(size, size))

    rows = rows.only(rows.seeds > 0)
    usual = rows.only(field.is_active[rows.version]).variance()
    figure, margin, vagueness = np.full(size, np.nan), np.zeros(size), np.full(size, np.inf)
    starts = rows.version.searchsorted(np.arange(size + 1))
    for version in np.unique(rows.version):
        own = rows.only(np.arange(starts[version], starts[version + 1]))
        figure[version], margin[version] = _mean(own, field.share(version, np.arange(size)), usual)
        deviation = np.sqrt(max(usual, own.variance())) or 1
        vagueness[version] = ELO_PER_DEVIATION * margin[version] / deviation
    known = ~np.isnan(figure)
    caution = caution_for_tries(np.nan_to_num(figure), margin, field.sides, has_played=known)
    return ScoreFit(
        figure=figure,
        margin=margin,
        matches=matches,
        provisional=~known | is_vague(vagueness, current, caution),
        caution=caution,
        active=active,
        uses_luck=False,
        field=field,
        vagueness=vagueness,
        current=current,
        met=met,
    )


def _mean(rows: _Rows, fair: Floats, usual: float) -> tuple[float, float]:
    """One version's mean score if its rivals had their `fair` shares, and half of its interval.

    `usual` is the variance of a score over the whole ladder, for where its own say too little.
    """
    seeds, means = rows.seeds.sum(), rows.total / rows.seeds
    if seeds < 2:
        return float(means[0]), Z95 * np.sqrt(usual)
    rivals = np.unique(rows.rivals)
    seated = (rows.rivals[:, :, None] == rivals).sum(axis=1)
    centred = seated - rows.seeds @ seated / seeds

    # Ridge regression, with the ratio that makes the scores likeliest. Any far from 1 needs proof.
    sizes, axes = np.linalg.eigh(centred.T * rows.seeds @ centred)
    sizes, pulls = np.maximum(sizes, 0), rows.total @ centred @ axes
    squares = seeds * rows.variance()
    left = squares - np.sum(pulls**2 / (sizes + _RATIOS[:, None]), axis=1)
    left = np.maximum(left, 1e-12 * squares + 1e-300)
    misfit = (seeds - 1) * np.log(left) + np.log1p(sizes / _RATIOS[:, None]).sum(axis=1)
    best = np.argmin(misfit + np.abs(np.log(_RATIOS)))
    ratio, noise = _RATIOS[best], left[best] / (seeds - 1)

    # The figure is a weighted mean of the seeds, in which those with neglected rivals weigh more.
    neglect = fair[rivals] - rows.seeds @ seated / seeds
    weights = 1 / seeds + centred @ (axes @ (neglect @ axes / (sizes + ratio)))
    within = np.maximum(rows.squares - rows.total * means, 0)
    unfair = fair.copy()
    unfair[rivals] -= (weights * rows.seeds) @ seated
    between = (len(rivals) * noise / ratio + usual) / (len(rivals) + 1)
    variance = weights**2 @ (within + noise) + between * unfair @ unfair
    return float(weights @ rows.total), float(stdtrit(seeds - 1, 0.975) * np.sqrt(variance))
