"""Ladders of any shape, on which bots of known strength meet under the real fit and matchmaker."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
from scipy.special import expit

from engine.outcome import Finish
from ladder.ratings.maths import counts
from ladder.ratings.maths.arrays import Floats
from ladder.ratings.maths.elo import ELO_PER_LOGIT
from ladder.ratings.maths.fit import Fit, fit
from ladder.ratings.maths.matchmaker import Competitor, choose_pairs
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.maths.prospects import prospects, score_prospects
from ladder.ratings.maths.results import Results
from ladder.ratings.maths.scores import Field, ScoreFit, fit_scores

Legs = list[list[Finish]]
# From a lineup, each match of one seed, in the order of the lineup.
Play = Callable[[list[int], np.random.Generator], Legs]


def race(elo: Floats, *, ties: float = 0, alike: float = 0) -> Play:
    """Orders in which any two bots finish as their Elo says (the Plackett-Luce model).

    That share of the matches is a tie among all, and in that share of the seeds every rotation ends
    as the first did. Ties draw the true ratings together, as `true_elo` says.
    """

    def play(lineup: list[int], rng: np.random.Generator) -> Legs:
        seats = len(lineup)
        merits = elo[lineup] / ELO_PER_LOGIT + rng.gumbel(size=(seats, seats))
        merits[rng.random(seats) < ties] = 0
        if rng.random() < alike:
            merits[:] = merits[0]
        places = 1 + (merits[:, None, :] > merits[:, :, None]).sum(axis=2)
        return [[Finish(place) for place in leg] for leg in places.tolist()]

    return play


def scoring(score: Callable[[int, list[int]], float], noise: Floats) -> Play:
    """`score` is a bot's mean against those rivals, and `noise` each bot's standard deviation.

    Scores are skewed, and half of their variance is the seed's.
    """

    def play(lineup: list[int], rng: np.random.Generator) -> Legs:
        means = [score(bot, lineup[:at] + lineup[at + 1 :]) for at, bot in enumerate(lineup)]
        luck = rng.gamma(2, size=(len(lineup) + 1, len(lineup))) - 2
        scores = means + noise[lineup] * (luck[0] + luck[1:]) / 2
        return [[Finish(1, each) for each in leg] for leg in scores.tolist()]

    return play


class ShapedLadder:
    """The first `house` bots are the house's. Without `owners`, each other has its own."""

    def __init__(
        self,
        play: Play,
        bots: int,
        *,
        seats: int,
        seed: int,
        by_score: bool = False,
        owners: Sequence[int] | None = None,
        house: int = 0,
    ) -> None:
        owners = owners or [0 if bot < house else bot for bot in range(bots)]
        self.competitors = [Competitor(bot, owners[bot], 0.002, bot < house) for bot in range(bots)]
        self.is_active = np.ones(bots, dtype=np.bool_)
        self.seeds: list[Seed] = []
        self._play, self._seats, self._by_score = play, seats, by_score
        self._rng = np.random.default_rng(seed)
        self._places: dict[tuple[int, int], counts.Counts] = {}
        self._scores: dict[counts.Company, counts.ScoreCounts] = {}

    def play(self, lineup: Sequence[int]) -> None:
        self.seeds.append(seed := Seed(lineup, self._play(list(lineup), self._rng)))
        if self._by_score:
            counts.add_up(self._scores, counts.by_score(seed))
        else:
            counts.add_up(self._places, counts.by_place(seed))

    def fit(self) -> Fit | ScoreFit:
        if self._by_score:
            return fit_scores(self._scores, Field(self.competitors, self.is_active, self._seats))
        rows = [(*two, *sums) for two, sums in self._places.items()]
        sides = np.array([each.side for each in self.competitors])
        results = Results.from_counts(rows, self._seats)
        return fit(results, is_active=self.is_active, pin=0, owners=sides)

    def play_round(self, room: int, *, rest_margin: float = 25) -> int:
        """Refit, then play what the matchmaker chooses. Returns how many seeds that was."""
        fitted, active = self.fit(), list(compress(self.competitors, self.is_active))
        if isinstance(fitted, Fit):
            ahead = prospects(fitted, active, rest_margin=rest_margin, seats=self._seats)
        else:
            ahead = score_prospects(fitted, active, rest_margin=rest_margin)
        chosen = choose_pairs([ahead], [], room=room, rng=self._rng)
        for lineup in chosen:
            self.play([each.id for each in lineup])
        return len(chosen)

    def play_until(self, seeds: int) -> Fit | ScoreFit:
        while len(self.seeds) < seeds:
            self.play_round(max(20, len(self.seeds) // 2), rest_margin=0)
        return self.fit()

    def play_to_rest(self, room: int = 200, *, rest_margin: float = 25) -> Fit | ScoreFit:
        if all(self.play_round(room, rest_margin=rest_margin) for _ in range(200)):
            raise RuntimeError("The ladder never came to rest.")
        return self.fit()


def large_field(
    bots: int, seats: int, *, seeds: int
) -> tuple[Results, dict[counts.Company, counts.ScoreCounts]]:
    """The tallies by place and by score, once each bot has played that many seeds."""
    rng = np.random.default_rng(1)
    play = race(rng.normal(0, 200, bots))
    places: dict[tuple[int, int], counts.Counts] = {}
    scores: dict[counts.Company, counts.ScoreCounts] = {}
    for _ in range(seeds):
        for lineup in rng.permutation(bots).reshape(-1, seats).tolist():
            legs = [[Finish(each.place, -each.place) for each in leg] for leg in play(lineup, rng)]
            counts.add_up(places, counts.by_place(Seed(lineup, legs)))
            counts.add_up(scores, counts.by_score(Seed(lineup, legs)))
    return Results.from_counts([(*two, *sums) for two, sums in places.items()], seats), scores


def true_elo(elo: Floats, ties: float) -> Floats:
    """The ratings that endless matches among all would give, when that share of them are ties."""
    strength = elo / ELO_PER_LOGIT
    points = (ties / 2 + (1 - ties) * expit(strength[:, None] - strength)).mean(axis=1)
    for _ in range(200):
        strength = strength + 3 * (points - expit(strength[:, None] - strength).mean(axis=1))
    return strength * ELO_PER_LOGIT


def place_coverage(
    seats: int, *, matches: int, ladders: int, ties: float = 0, alike: float = 0, bots: int = 24
) -> float:
    """How often an interval holds the truth, after about that many matches for each bot."""
    held = []
    for seed in range(ladders):
        elo = np.random.default_rng([seed, seats]).normal(0, 150, bots)
        ladder = ShapedLadder(race(elo, ties=ties, alike=alike), bots, seats=seats, seed=seed)
        fitted = ladder.play_until(matches * bots // seats**2)
        error = fitted.figure - true_elo(elo, ties)
        held.append(np.abs(error - error.mean()) <= fitted.margin)
    return float(np.mean(held))


def score_coverage(seats: int, *, matches: int, ladders: int, bots: int = 24) -> float:
    """The same by score. Bots differ in noise, in what they yield, and with each rival."""
    held = []
    for seed in range(ladders):
        rng = np.random.default_rng([seed, seats])
        skill, against = rng.normal(50, 10, bots), rng.normal(0, 5, (bots, bots))
        against += rng.normal(0, 5, bots)
        play = scoring(_sum_over_rivals(skill, against), noise=rng.uniform(2, 20, bots))
        ladder = ShapedLadder(play, bots, seats=seats, seed=seed, by_score=True)
        fitted = ladder.play_until(matches * bots // seats**2)
        truth = skill + (seats - 1) * (against.sum(axis=1) - against.diagonal()) / (bots - 1)
        held.append(np.abs(fitted.figure - truth) <= fitted.margin)
    return float(np.mean(held))


def _sum_over_rivals(skill: Floats, against: Floats) -> Callable[[int, list[int]], float]:
    return lambda bot, rivals: float(skill[bot] + against[bot, rivals].sum())
