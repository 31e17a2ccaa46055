"""A league among a few bots, numbered from 0: who is to play next, and how they stand."""

from collections import Counter
from itertools import combinations

import numpy as np

from ladder.ratings.maths.arrays import Floats
from ladder.ratings.maths.elo import ELO_PER_LOGIT, expected_score
from ladder.ratings.maths.fit import Fit, fit
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.results import Results

# A round's pairs can be played at once. It adds this share to what has been played, or more.
_SMALLEST_ROUND, _ROUND_SHARE = 8, 0.25
# Two bots whose order is sure still meet now and then, since the size of their gap matters too.
_LEAST_DOUBT = 0.1


class League:
    """`pin` is the bot that stands at 1500. With none, the mean of them all does."""

    def __init__(self, bots: int, pin: int | None) -> None:
        self.results: list[tuple[int, int, PairResult]] = []
        self._bots = bots
        self._pin = pin
        # Neighbours come first, so that even a league that ends early joins all of its bots.
        self._meetings = sorted(combinations(range(bots), 2), key=lambda two: two[1] - two[0])

    def standings(self) -> Fit:
        everyone = np.ones(self._bots, dtype=np.bool_)
        return fit(Results.of(self.results), is_active=everyone, pin=self._pin)

    def next_round(self, most: int) -> list[tuple[int, int]]:
        """First each two meet once. After that they meet as often as their order is in doubt."""
        if not self.results:
            return self._meetings[:most]
        standings = self.standings()
        sureness = gaps_in_errors(standings)
        met: Counter[tuple[int, int]] = Counter()
        repeats: Counter[tuple[int, int]] = Counter()
        for first, second, result in self.results:
            met[first, second] += 1
            repeats[first, second] += result.repeats

        def need(two: tuple[int, int]) -> float:
            chance = expected_score(standings.elo[two[0]] - standings.elo[two[1]])
            doubt = np.exp(-(sureness[two] ** 2) / 2) + _LEAST_DOUBT
            fresh = 1 - repeats[two] / (2 * met[two] + 1)
            return float(doubt * chance * (1 - chance) * fresh)

        needs = {two: need(two) for two in self._meetings}
        size = max(_SMALLEST_ROUND, self._bots, int(_ROUND_SHARE * len(self.results)))
        chosen = []
        for _ in range(min(size, most)):
            chosen.append(max(needs, key=lambda two: needs[two] / (met[two] + 1)))
            met[chosen[-1]] += 1
        return chosen


def gaps_in_errors(standings: Fit) -> Floats:
    """For each two bots, the gap between them over its standard error."""
    own, shared = standings.covariance.own, standings.covariance.shared
    variance = own[:, None] + own + ((shared[:, None] - shared) ** 2).sum(axis=2)
    gaps = np.abs(standings.elo[:, None] - standings.elo) / ELO_PER_LOGIT
    return np.asarray(gaps / np.sqrt(np.maximum(variance, 1e-12)))
