"""A league among a few bots, numbered from 0: who is to play next, and how they stand."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations
from random import Random

import numpy as np

from ladder.ratings.maths import counts
from ladder.ratings.maths.elo import ELO_PER_LOGIT, Z95, expected_score
from ladder.ratings.maths.fit import Fit, Ratings, fit
from ladder.ratings.maths.matchmaker import Competitor
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.maths.results import Results
from ladder.ratings.maths.scores import Field, fit_scores

Two = tuple[int, int]

# A round's seeds can be played at once. It adds this share to what has been played, or more.
_SMALLEST_ROUND, _ROUND_SHARE = 8, 0.25
# Two bots whose order is sure still meet now and then, since the size of their gap matters too.
_LEAST_DOUBT = 0.1


class League:
    """`pin` is the bot that stands at 1500. With none, the mean of them all does."""

    def __init__(self, bots: int, pin: int | None, seats: int = 2, by_score: bool = False) -> None:
        self.results: list[Seed] = []
        self._bots, self._pin, self._seats, self._by_score = bots, pin, seats, by_score
        # Neighbours come first, so that even a league that ends early joins all of its bots.
        self._meetings = sorted(combinations(range(bots), 2), key=lambda two: two[1] - two[0])

    def standings(self) -> Ratings:
        everyone = np.ones(self._bots, dtype=np.bool_)
        if not self._by_score:
            return fit(Results.of(self.results, self._seats), is_active=everyone, pin=self._pin)
        # Like the house's bots, they all meet each other and fill the seats that are left.
        bots = [Competitor(bot, owner=0, seconds=None, house=True) for bot in range(self._bots)]
        tallies = counts.add_up({}, chain.from_iterable(map(counts.by_score, self.results)))
        return fit_scores(tallies, Field(bots, everyone, self._seats))

    def too_close(self, one: int, other: int) -> bool:
        """Whether the order of those two is still in doubt."""
        return not _sureness(self.standings(), one, other) >= Z95

    def next_round(self, most: int) -> list[tuple[int, ...]]:
        """Lineups. First each two meet once, and then as often as their order is in doubt.

        By score all meet equally often, since each is part of the others' field.
        """
        size = max(_SMALLEST_ROUND, self._bots, int(_ROUND_SHARE * len(self.results)))
        if self._seats == 1:
            return [((len(self.results) + n) % self._bots,) for n in range(min(size, most))]
        met = Counter(two for seed in self.results for two in _twos(seed.lineup))
        needs = dict.fromkeys(self._meetings, 1.0)
        if not self.results:
            size = math.ceil(len(needs) / math.comb(self._seats, 2))
        elif not self._by_score:
            needs = self._needs(met)
        rng, chosen = Random(len(self.results)), list[tuple[int, ...]]()
        for _ in range(min(size, most)):
            lineup = self._lineup({two: needs[two] / (met[two] + 1) for two in needs})
            first, *others = self._filled(lineup, turn=len(self.results) + len(chosen))
            rng.shuffle(others)  # rotation alone never changes who sits next to whom
            chosen.append((first, *others))
            met.update(_twos(chosen[-1]))
        return chosen

    def _needs(self, met: Counter[Two]) -> dict[Two, float]:
        standings, repeated = self.standings(), dict.fromkeys(self._meetings, 0.0)
        for seed in self.results:
            for two in _twos(seed.lineup):
                repeated[two] += seed.repeats / len(seed.legs)

        def need(two: Two) -> float:
            chance = expected_score(standings.figure[two[0]] - standings.figure[two[1]])
            doubt = math.exp(-(_sureness(standings, *two) ** 2) / 2) + _LEAST_DOUBT
            return doubt * chance * (1 - chance) * (1 - repeated[two] / (met[two] + 0.5))

        return {two: need(two) for two in self._meetings}

    def _lineup(self, needs: dict[Two, float]) -> list[int]:
        """The two that most need to meet, joined by those who most need to meet them."""
        lineup = list(max(needs, key=needs.__getitem__))

        def need(bot: int) -> float:
            return sum(needs[min(bot, other), max(bot, other)] for other in lineup)

        while len(lineup) < min(self._seats, self._bots):
            lineup.append(max((bot for bot in range(self._bots) if bot not in lineup), key=need))
        return lineup

    def _filled(self, lineup: list[int], turn: int) -> list[int]:
        """Where there are more seats than bots, they take turns at sitting more often."""
        if len(lineup) == self._seats:
            return lineup
        return [(turn + seat) % self._bots for seat in range(self._seats)]


def _twos(lineup: Sequence[int]) -> list[Two]:
    return list(combinations(sorted(set(lineup)), 2))


def _sureness(standings: Ratings, one: int, other: int) -> float:
    """The gap between two bots over its standard error."""
    if isinstance(standings, Fit):
        own, shared = standings.covariance.own, standings.covariance.shared
        variance = own[one] + own[other] + np.sum((shared[one] - shared[other]) ** 2)
        error = ELO_PER_LOGIT * math.sqrt(variance)
    else:
        error = math.hypot(standings.margin[one], standings.margin[other]) / Z95
    return float(abs(standings.figure[one] - standings.figure[other]) / max(error, 1e-6))
