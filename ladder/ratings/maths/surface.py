"""What each setting of some constants would score, judged from noisy scores at a few of them.

This is a Gaussian process: settings that are near each other are taken to score alike, so a score
says something about its neighbours too. How alike they are is learned from the scores.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve

from ladder.ratings.maths.arrays import Floats, Ints

# For each constant, where each of its values lies: from 0 to 1, or None if they have no order.
Places = Sequence[Sequence[float | None]]
# For each constant, the index of one of its values.
Setting = tuple[int, ...]
# What some settings scored, each on the same seeds.
Scores = Mapping[Setting, Sequence[float]]


class _Kind(NamedTuple):
    """A kind of surface."""

    width: float  # of a hill, as a share of the range
    is_stretched: bool  # whether hills are narrower near the ends of the range
    joint: float  # the share of the variance that comes from how the constants work together


_KINDS = (
    *(_Kind(width, True, 0.3) for width in (0.07, 0.18)),
    *(_Kind(width, False, joint) for width in (0.35, 0.9) for joint in (0.3, 0.95)),
)
_HEIGHTS = 0.2, 0.5, 1.2, 3  # of its hills, against the deviation of all scores
# Any surface may have a narrow peak too. With several constants, scores are spread too thinly
# to tell a peak from noise, so it is taken to be lower.
_PEAK_WIDTH, _PEAK_HEIGHT, _PEAK_HEIGHT_OF_SEVERAL = 0.01, 0.16, 0.08
_TINY = 1e-6  # keeps a matrix invertible where scores never vary


def spread_over(places: Sequence[float | None], count: int) -> list[int]:
    """The indices of up to so many values, each as far as can be from those before it."""
    apart, chosen = _distances(places, stretched=True), [len(places) // 2]
    while len(chosen) < min(count, len(places)):
        chosen.append(int(apart[chosen].min(axis=0).argmax()))
    return chosen


class Surface:
    def __init__(self, places: Places, rounds: Sequence[Scores]) -> None:
        tables = [np.array(list(scores.values()), float) for scores in rounds]
        every = np.concatenate([table.ravel() for table in tables])
        self._level, self._unit = every.mean(), every.std() or 1.0
        tables = [(table - self._level) / self._unit for table in tables]
        self._tried = np.array([setting for scores in rounds for setting in scores])
        means, noise = np.concatenate([table.mean(axis=1) for table in tables]), _noise(tables)

        self._peaks = [_alike(_distances(each, stretched=True) / _PEAK_WIDTH) for each in places]
        unshaped = noise + self._common(self._tried, self._tried)
        likeliest = -math.inf
        for kind in _KINDS:
            apart = (_distances(each, stretched=kind.is_stretched) for each in places)
            hills = [_alike(each / kind.width) for each in apart]
            shape = _shape(hills, kind.joint, self._tried, self._tried)
            for height in _HEIGHTS:
                factor = cho_factor(unshaped + height**2 * shape, lower=True)
                weights = cho_solve(factor, means)
                likelihood = -means @ weights / 2 - np.log(factor[0].diagonal()).sum()
                if likelihood > likeliest:
                    likeliest, self._factor, self._weights = likelihood, factor, weights
                    self._hills, self._joint, self._height = hills, kind.joint, height

    def top(self, settings: Sequence[Setting]) -> Setting:
        """The one that is expected to score most."""
        expected = self._prior(np.array(settings), self._tried) @ self._weights
        return settings[int(expected.argmax())]

    def at(self, settings: Sequence[Setting]) -> tuple[Floats, Floats]:
        """The expected score of each, and the covariance of their errors."""
        asked = np.array(settings)
        links = self._prior(asked, self._tried)
        covariance = self._prior(asked, asked) - links @ cho_solve(self._factor, links.T)
        return self._level + self._unit * links @ self._weights, self._unit**2 * covariance

    def draw(self, settings: Sequence[Setting], count: int, rng: np.random.Generator) -> Floats:
        """So many rows, each with scores that these settings may well have."""
        means, covariance = self.at(settings)
        covariance += _TINY * self._unit**2 * np.eye(len(settings))
        return rng.multivariate_normal(means, covariance, count, method="cholesky")

    def _prior(self, these: Ints, those: Ints) -> Floats:
        """The covariance between settings, before any score is known."""
        hills = _shape(self._hills, self._joint, these, those)
        return self._common(these, those) + self._height**2 * hills

    def _common(self, these: Ints, those: Ints) -> Floats:
        """The part that all kinds have: an unknown level, and narrow peaks."""
        height = _PEAK_HEIGHT if len(self._peaks) == 1 else _PEAK_HEIGHT_OF_SEVERAL
        return 1 + height**2 * _shape(self._peaks, 0, these, those)


def _distances(places: Sequence[float | None], *, stretched: bool) -> Floats:
    """Values that have no order are all far from each other."""
    if None in places:
        return 100 * (1 - np.eye(len(places)))
    line = np.array(places, float)
    if stretched:
        line = np.arccos(1 - 2 * line) / np.pi
    return np.asarray(np.abs(line[:, None] - line))


def _alike(widths_apart: Floats) -> Floats:
    """The correlation between the values of one constant."""
    return np.exp(-(widths_apart**2) / 2)


def _shape(alike: Sequence[Floats], joint: float, these: Ints, those: Ints) -> Floats:
    """The correlation between settings."""
    each = np.array([table[these[:, at]][:, those[:, at]] for at, table in enumerate(alike)])
    return np.asarray((1 - joint) * each.mean(axis=0) + joint * each.prod(axis=0))


def _noise(tables: Sequence[Floats]) -> Floats:
    """The covariance of the errors in the rows' means. A kind seed lifts all that played it.

    The two variances come from an analysis of variance, which begins with one imagined score.
    """
    own_squares = own_count = seed_squares = seed_count = seed_weight = 0.0
    for table in tables:
        settings, seeds = table.shape
        centred = table - table.mean(axis=1, keepdims=True)
        of_seeds = centred.mean(axis=0)
        own_squares += ((centred - of_seeds) ** 2).sum()
        own_count += (settings - 1) * (seeds - 1)
        seed_squares += settings * (of_seeds**2).sum()
        seed_count += seeds - 1
        seed_weight += settings * (seeds - 1)
    own = (own_squares + 1) / (own_count + 1)
    shared = (max(seed_squares - seed_count * own, 0) + 1) / (seed_weight + 1)
    blocks = ((shared + (own + _TINY) * np.eye(len(table))) / table.shape[1] for table in tables)
    return np.asarray(block_diag(*blocks))
