"""Bots of known strength under the real fit, matchmaker and sequential test."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ladder.ratings.maths.elo import expected_score
from ladder.ratings.maths.fit import Fit, Flags, Floats, Results, fit
from ladder.ratings.maths.matchmaker import OpenPair, Pairing, choose_pairs
from ladder.ratings.maths.prospects import Entrant, Prospects, prospects
from ladder.ratings.maths.sequential import MAX_PAIRS, verdict


class SimulatedLadder:
    """Unless told otherwise, each bot is quick and has an owner of its own. Bot 0 is the pin."""

    def __init__(
        self,
        strengths: ArrayLike,
        *,
        seed: int,
        owners: Sequence[int] | None = None,
        seconds: Sequence[float | None] | None = None,
        rest_margin: float = 25,
    ) -> None:
        self.strengths: Floats = np.asarray(strengths, dtype=np.float64)
        size = len(self.strengths)
        self.entrants = [
            Entrant(bot, owners[bot] if owners else bot, seconds[bot] if seconds else 0.01)
            for bot in range(size)
        ]
        self.rest_margin = rest_margin
        self.rng = np.random.default_rng(seed)
        self.wins = np.zeros((size, size))
        self._fit: Fit | None = None

    @property
    def met(self) -> Floats:
        return self.wins + self.wins.T

    @property
    def matches(self) -> int:
        return int(self.wins.sum())

    def play(self, first: int, second: int, *, pairs: int = 1) -> None:
        chance = expected_score(self.strengths[first] - self.strengths[second])
        won = self.rng.binomial(2 * pairs, chance)
        self.wins[first, second] += won
        self.wins[second, first] += 2 * pairs - won
        self._fit = None

    def fit(self) -> Fit:
        if self._fit is None:
            met = self.met
            first, second = np.nonzero(np.triu(met))
            results = Results(first, second, met[first, second], self.wins[first, second])
            self._fit = fit(results, is_active=np.ones(len(met), dtype=np.bool_), pin=0)
        return self._fit

    def prospects(self) -> Prospects:
        return prospects(self.fit(), self.entrants, rest_margin=self.rest_margin)

    def choose(self, room: int, open_pairs: Sequence[OpenPair] = ()) -> list[Pairing]:
        return choose_pairs([self.prospects()], open_pairs, room=room, rng=self.rng)

    def play_round(self, room: int) -> list[Pairing]:
        """Refit, then play what the matchmaker chooses, as the scheduler does on each tick."""
        chosen = self.choose(room)
        for first, second in chosen:
            self.play(first.id, second.id)
        return chosen

    def play_random_round(self, room: int) -> None:
        size = len(self.entrants)
        for first in self.rng.integers(size, size=room):
            self.play(first, (first + self.rng.integers(1, size)) % size)

    def covered(self) -> Flags:
        """Whose interval holds their true strength against the plain mean of the field."""
        fitted = self.fit()
        error = fitted.elo - self.strengths
        return np.asarray(np.abs(error - error.mean()) <= fitted.margin)

    def ordered(self) -> float:
        """Of all the ways to pick two bots, the share that the ratings put in the right order."""
        elo, size = self.fit().elo, len(self.entrants)
        right = (elo[:, None] > elo) & (self.strengths[:, None] > self.strengths)
        return float(right.sum() / (size * (size - 1) / 2))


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


def sequential_test(chances: ArrayLike, rng: np.random.Generator) -> tuple[str, list[int]]:
    """One test, given the chances of 0, 0.5, 1, 1.5 and 2 points: its verdict and its counts."""
    counts = [0] * 5
    for half_points in rng.choice(5, size=MAX_PAIRS, p=np.asarray(chances, dtype=np.float64)):
        counts[half_points] += 1
        if answer := verdict(counts):
            return answer, counts
    return "undecided", counts


def pair_chances(lead: float, *, draws: float = 0) -> Floats:
    """The chances of each score in two independent matches, for a bot that is `lead` Elo ahead."""
    score = expected_score(lead)
    match = [1 - score - draws / 2, draws, score - draws / 2]
    return np.convolve(match, match)
