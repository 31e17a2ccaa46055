"""Searches for the values of a bot's constants that score best, when every score is noisy.

It plays nothing itself: it names settings, and is told what they scored. The first round looks
across the whole range of each constant. Each later one draws some curves that the scores so far
allow, and plays the top of each. That is Thompson sampling.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product
from random import Random
from typing import NamedTuple

import numpy as np

from ladder.ratings.maths.elo import Z95, Estimate
from ladder.ratings.maths.surface import Places, Scores, Setting, Surface, spread_over

# The first round has this many settings for each constant, and at most so many in all.
_FIRST_LOOK, _LONGEST_FIRST_LOOK = 33, 80
# A later round adds this share to the scores so far, with at most so many settings.
_GROWTH, _SETTINGS = 0.2, 12
_FEWEST_SEEDS = 2  # of a round, or nothing would tell how noisy a score is
_CANDIDATES = 256


class Round(NamedTuple):
    """Each of these settings is to play the same new seeds."""

    settings: list[Setting]
    seeds: int


class Tuner:
    """One seed and the same scores give one search, however long it is to go on."""

    def __init__(self, places: Places, start: Setting, seed: str) -> None:
        self._places, self._start = places, start
        self._rng = np.random.default_rng(Random(ascii(seed)).getrandbits(64))
        self._rounds: list[Scores] = []
        self._surface: Surface | None = None
        self.asked = 0  # how many scores it has been told

    def next_round(self, most: int) -> Round:
        """A round of at most so many scores."""
        if self._surface is None:
            settings, seeds = self._first_look(), _FEWEST_SEEDS
        else:
            settings = self._promising(self._surface)
            seeds = max(_FEWEST_SEEDS, round(_GROWTH * self.asked / len(settings)))
        return Round(settings[:most], max(1, min(seeds, most // len(settings))))

    def learn(self, scores: Scores) -> None:
        """NaN is a score that says nothing. The mean of the others on its seed stands in for it."""
        table = np.array(list(scores.values()), float)
        self.asked += table.size
        table = table[:, ~np.isnan(table).all(axis=0)]
        if table.size:
            table = np.where(np.isnan(table), np.nanmean(table, axis=0), table)
            self._rounds.append(dict(zip(scores, table.tolist(), strict=True)))
            self._surface = Surface(self._places, self._rounds)

    def best(self, *, but: Setting | None = None) -> Setting:
        """The setting that is expected to score most, or the next if that one is `but`."""
        if self._surface is None:
            return next(setting for setting in self._first_look() if setting != but)
        best = self._surface.top([each for each in self._tried() if each != but] or [self._start])
        for constant in 3 * list(range(len(best))):
            best = self._surface.top([each for each in self.line(best, constant) if each != but])
        return best

    def estimates(self, settings: Sequence[Setting]) -> list[Estimate]:
        """The score of each with its 95% interval. There are none before the first round."""
        if self._surface is None:
            return []
        means, covariance = self._surface.at(settings)
        margins = Z95 * np.sqrt(covariance.diagonal().clip(0))
        both = zip(means.tolist(), margins.tolist(), strict=True)
        return [Estimate(mean, mean - margin, mean + margin) for mean, margin in both]

    def _first_look(self) -> list[Setting]:
        """One constant at a time, coarsely and then finely, so that any beginning of it is fair."""
        looks = [spread_over(places, _FIRST_LOOK) for places in self._places]
        settings = [
            _changed(self._start, constant, look[step])
            for step in range(max(map(len, looks)))
            for constant, look in enumerate(looks)
            if step < len(look)
        ]
        return list(dict.fromkeys([self._start, *settings]))[:_LONGEST_FIRST_LOOK]

    def _promising(self, surface: Surface) -> list[Setting]:
        """The tops of the curves. Their runners-up keep a favourite from playing alone."""
        candidates = list(dict.fromkeys(self._candidates()))
        curves = surface.draw(candidates, 2 * _SETTINGS, self._rng)
        order = np.argsort(-curves, axis=1, kind="stable")
        chosen = dict.fromkeys([*order[:, 0], *order[:2, 1]])
        return [candidates[at] for at in islice(chosen, _SETTINGS)]

    def _candidates(self) -> Iterator[Setting]:
        """Every setting, or if they are too many, some that are near the best and some far."""
        sizes = [len(places) for places in self._places]
        if math.prod(sizes) <= _CANDIDATES:
            yield from product(*map(range, sizes))
            return
        best = self.best()
        yield best
        for _ in range(_CANDIDATES):
            anywhere = self._rng.integers(sizes)
            pulls = self._rng.random(len(sizes)) ** self._rng.choice([0, 1, 3])
            kept = self._rng.random(len(sizes)) < 0.3
            steps = np.where(kept, 0, np.rint(pulls * (anywhere - best)))
            yield tuple((steps.astype(int) + best).tolist())

    def _tried(self) -> list[Setting]:
        return list(dict.fromkeys(setting for scores in self._rounds for setting in scores))

    def line(self, setting: Setting, constant: int) -> list[Setting]:
        """That setting with each value of one constant."""
        return [_changed(setting, constant, at) for at in range(len(self._places[constant]))]


def _changed(setting: Setting, constant: int, value: int) -> Setting:
    return *setting[:constant], value, *setting[constant + 1 :]
