"""Bots of known strength under the real fit, matchmaker and sequential test."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ladder.matches.durations import pair_seconds
from ladder.ratings.maths.arrays import Flags, Floats
from ladder.ratings.maths.elo import expected_score
from ladder.ratings.maths.fit import Fit, fit
from ladder.ratings.maths.matchmaker import (
    Competitor,
    Lineup,
    OpenPair,
    Prospects,
    choose_pairs,
)
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.prospects import prospects
from ladder.ratings.maths.results import Measured, Results
from ladder.ratings.maths.sequential import GAIN, MAX_PAIRS, Evidence

# The part of a match that two good bots' own play decides, the rest being the dice. With it, points
# less luck vary a fifth as much as points do.
STEADY = 0.05


def lucky_pairs(
    lead: float, pairs: int, rng: np.random.Generator, *, erratic: float = STEADY
) -> tuple[Floats, Floats]:
    """Each pair's points and luck. The judge of luck takes both bots to be equal and steady."""
    dice, play = rng.normal(size=(2, pairs, 2))
    won = ndtri(expected_score(lead)) + np.sqrt(1 - erratic) * dice + np.sqrt(erratic) * play > 0
    luck = ndtr(dice * np.sqrt((1 - STEADY) / STEADY)) - 0.5
    return 1.0 * won.sum(axis=1), luck.sum(axis=1)


class SimulatedLadder:
    """Unless told otherwise, each bot is quick and has an owner of its own. Bot 0 is the pin.

    Luck is measured if `erratic` is given: how much of a match each bot's own play decides.
    """

    def __init__(
        self,
        strengths: ArrayLike,
        *,
        seed: int,
        owners: Sequence[int] | None = None,
        seconds: Sequence[float | None] | None = None,
        erratic: Sequence[float] | None = None,
        rest_margin: float = 25,
    ) -> None:
        self.strengths: Floats = np.asarray(strengths, dtype=np.float64)
        size = len(self.strengths)
        self.competitors = [
            Competitor(bot, owners[bot] if owners else bot, seconds[bot] if seconds else 0.01)
            for bot in range(size)
        ]
        self.rest_margin = rest_margin
        # The Elo that a bot gains against one rival alone.
        self.edges = np.zeros((size, size))
        self.is_active = np.ones(size, dtype=np.bool_)
        self.rng = np.random.default_rng(seed)
        self.erratic = erratic
        self.wins = np.zeros((size, size))
        self.worker_seconds = 0.0
        self._measured = np.zeros((4, size, size))
        self._fit: Fit | None = None

    @property
    def met(self) -> Floats:
        return self.wins + self.wins.T

    @property
    def matches(self) -> int:
        return int(self.wins.sum())

    def play(self, first: int, second: int, *, pairs: int = 1) -> None:
        first, second = sorted((first, second))
        lead = self.strengths[first] - self.strengths[second]
        lead += self.edges[first, second] - self.edges[second, first]
        if self.erratic is None:
            won = float(self.rng.binomial(2 * pairs, expected_score(lead)))
        else:
            erratic = self.erratic[first] + self.erratic[second]
            points, luck = lucky_pairs(lead, pairs, self.rng, erratic=erratic)
            won, adjusted = points.sum(), points - luck
            sums = np.array([pairs, won, adjusted.sum(), adjusted @ adjusted])
            self._measured[:, first, second] += sums
        seconds = sum(self.competitors[bot].seconds or 0.0 for bot in (first, second))
        self.worker_seconds += pairs * pair_seconds(seconds)
        self.wins[first, second] += won
        self.wins[second, first] += 2 * pairs - won
        self._fit = None

    def fit(self) -> Fit:
        if self._fit is None:
            met = self.met
            first, second = np.nonzero(np.triu(met))
            matches, points = met[first, second], self.wins[first, second]
            measured = Measured(*self._measured[:, first, second])
            results = Results(first, second, matches, points, measured=measured)
            sides = np.array([competitor.side for competitor in self.competitors])
            self._fit = fit(results, is_active=self.is_active, pin=0, owners=sides)
        return self._fit

    def set_active(self, bots: ArrayLike, *, active: bool) -> None:
        self.is_active[np.asarray(bots)] = active
        self._fit = None

    def prospects(self) -> Prospects:
        active = list(compress(self.competitors, self.is_active))
        return prospects(self.fit(), active, rest_margin=self.rest_margin)

    def choose(self, room: int, open_pairs: Sequence[OpenPair] = ()) -> list[Lineup]:
        return choose_pairs([self.prospects()], open_pairs, room=room, rng=self.rng)

    def play_round(self, room: int) -> list[Lineup]:
        """Refit, then play what the matchmaker chooses, as the scheduler does on each tick."""
        chosen = self.choose(room)
        for first, second in chosen:
            self.play(first.id, second.id)
        return chosen

    def play_to_rest(self, room: int = 100, *, most_rounds: int = 200) -> Fit:
        if all(self.play_round(room) for _ in range(most_rounds)):
            raise RuntimeError("The ladder never came to rest.")
        return self.fit()

    def play_random_round(self, room: int) -> None:
        size = len(self.competitors)
        for first in self.rng.integers(size, size=room):
            self.play(first, (first + self.rng.integers(1, size)) % size)

    def covered(self) -> Flags:
        """Whose interval holds their true strength against the plain mean of the field."""
        fitted = self.fit()
        error = fitted.figure - self.strengths
        return np.asarray(np.abs(error - error.mean()) <= fitted.margin)

    def ordered(self, top: int | None = None) -> float:
        """Of the ways to pick two of the `top` strongest bots, the share in the right order."""
        best = np.argsort(-self.strengths)[:top]
        elo, size = self.fit().figure[best], len(best)
        return float(np.triu(elo[:, None] > elo).sum() / (size * (size - 1) / 2))


def normal_field(size: int, *, spread: float, seed: int) -> Floats:
    return np.random.default_rng([seed, size]).normal(0, spread, size)


def long_history(*, versions: int, active: int, seed: int) -> tuple[Results, Flags]:
    """Versions arrive in turn, and each plays 100 pairs against the field as it then is.

    Once the field is full, each arrival replaces one of its members at random.
    """
    rng = np.random.default_rng(seed)
    strengths = normal_field(versions, spread=200, seed=seed)
    field, rows = np.arange(active), []
    for version in range(1, versions):
        rivals = rng.choice(field[:version], size=min(version, 25), replace=False)
        rows.append(np.stack([rivals, np.full_like(rivals, version)]))
        if version >= active:
            field[rng.integers(active)] = version
    first, second = np.concatenate(rows, axis=1)
    chances = [expected_score(lead) for lead in strengths[first] - strengths[second]]
    points = rng.binomial(8, chances).astype(np.float64)
    results = Results(first, second, np.full(len(first), 8.0), points)
    return results, np.isin(np.arange(versions), field)


def sequential_test(results: Iterable[PairResult], gain: float = GAIN) -> tuple[str, Evidence]:
    """The verdict of one test, and what it had seen by then."""
    evidence = Evidence()
    for result in results:
        evidence.add(result)
        if answer := evidence.verdict(gain):
            return answer, evidence
    return "undecided", evidence


def plain_series(
    chances: ArrayLike, rng: np.random.Generator, pairs: int = MAX_PAIRS
) -> Iterator[PairResult]:
    """Pairs with those chances of 0, 0.5, 1, 1.5 and 2 points."""
    halves = rng.choice(5, size=pairs, p=np.asarray(chances, dtype=np.float64))
    return map(PairResult, (halves / 2).tolist())


def lucky_series(
    lead: float, rng: np.random.Generator, pairs: int = MAX_PAIRS, *, erratic: float = STEADY
) -> Iterator[PairResult]:
    points, luck = lucky_pairs(lead, pairs, rng, erratic=erratic)
    return map(PairResult, points.tolist(), luck.tolist())


def pair_chances(lead: float, *, draws: float = 0) -> Floats:
    """The chances of each score in two independent matches, for a bot that is `lead` Elo ahead."""
    score = expected_score(lead)
    match = [1 - score - draws / 2, draws, score - draws / 2]
    return np.convolve(match, match)
