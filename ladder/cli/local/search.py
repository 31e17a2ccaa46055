"""The matches of `tune`: those that its search asks for, and then a check on fresh seeds."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from statistics import StatisticsError, fmean, linear_regression

from engine import Game
from engine.outcome import points
from ladder.cli.local.duel import duel_for
from ladder.cli.local.pool import Side
from ladder.cli.local.ranges import Range
from ladder.cli.local.series import Forfeits, Pair, Pairing, Series
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.maths.sequential import PAIRS_BEFORE_LUCK
from ladder.ratings.maths.surface import Setting
from ladder.ratings.maths.tuning import Tuner

_SHARE_FOR_THE_SEARCH = 0.75
AS_IT_WAS = Side(0)


class Search:
    """Bot 0 of the pool is the one to tune. A rival that is the same bot is AS_IT_WAS too."""

    def __init__(
        self, game: Game, ranges: Sequence[Range], rivals: Sequence[Side], seed: str
    ) -> None:
        self.ranges = ranges
        self.game, self._rivals, self._seed = game, rivals, seed
        start = tuple(each.start for each in ranges)
        # None if the ranges leave out the values that the bot has now.
        self.present = start if all(each.has_old for each in ranges) else None
        self.tuner = Tuner([each.places for each in ranges], start, seed)
        self.challenger = self.tuner.best(but=self.present)
        self.check = duel_for(game, self.side(self.challenger), AS_IT_WAS, rivals)
        self.played = Counter[Setting]()  # the matches of each setting in the search
        self.matches = 0
        self.forfeits = Forfeits()
        self.is_finished = False
        self._seeds = 0
        self._lucks_and_shares: list[tuple[float, float]] = []

    def run(self, series: Series, matches: int) -> Iterator[str]:
        """After each pair, a few words on how it stands."""
        scores = int(_SHARE_FOR_THE_SEARCH * matches / self.game.seats)
        while self.tuner.asked < scores:
            leader = " ".join(f"{name}={text}" for name, text in self.texts(self.best).items())
            for pair in self._round(series, scores - self.tuner.asked):
                self._count(pair)
                yield f"Searching: {leader}"
            self.challenger = self.tuner.best(but=self.present)
        # These seeds are new to the search, which may have fitted its values to the others.
        self.check = duel_for(self.game, self.side(self.challenger), AS_IT_WAS, self._rivals)
        for pair in self.check.play(
            series, f"{self._seed}-check", (matches - self.matches) // 2 * 2
        ):
            self._count(pair)
            yield f"Checking: {self.check.lead_in_words()}"
        self.is_finished = True

    @property
    def best(self) -> Setting:
        """The present setting, unless the challenger is ahead of it."""
        if not self.check.evidence.pairs:
            return self.tuner.best()
        is_ahead = self.check.evidence.estimate().value > 0
        return self.challenger if is_ahead or self.present is None else self.present

    @property
    def is_better(self) -> bool:
        evidence = self.check.evidence
        return self.is_finished and evidence.pairs > 0 and evidence.estimate().low > 0

    def values(self, setting: Setting) -> dict[str, object]:
        return {each.name: each.values[at] for each, at in zip(self.ranges, setting, strict=True)}

    def texts(self, setting: Setting) -> dict[str, str]:
        return {each.name: each.texts[at] for each, at in zip(self.ranges, setting, strict=True)}

    def side(self, setting: Setting) -> Side:
        return AS_IT_WAS if setting == self.present else Side(0, tuple(self.texts(setting).items()))

    def _round(self, series: Series, most: int) -> Iterator[Pair]:
        """All its settings meet the same rivals with the same dice."""
        settings, seeds = self.tuner.next_round(most)
        numbers = range(self._seeds, self._seeds + seeds)
        self._seeds += seeds
        pairings = {
            (setting, number): self._pairing(setting, number)
            for number in numbers
            for setting in settings
        }
        needed = {key: each for key, each in pairings.items() if not self._is_even(each)}
        results = {}
        for (setting, number), pair in zip(needed, series.play(needed.values()), strict=True):
            results[setting, number] = pair.seed
            self.played[setting] += len(pair.outcomes)
            yield pair
        scores = dict.fromkeys(pairings, 0.5) | dict(
            zip(results, self._scores(results.values()), strict=True)
        )
        self.tuner.learn({each: [scores[each, number] for number in numbers] for each in settings})

    def _pairing(self, setting: Setting, number: int) -> Pairing:
        seats = self.game.seats
        rivals = (self._rivals[at % len(self._rivals)] for at in range(number, number + seats - 1))
        return Pairing((self.side(setting), *rivals), f"{self._seed}-{number + 1}", seats)

    def _is_even(self, pairing: Pairing) -> bool:
        """Whether the bot would play only itself, and so take half of the points."""
        return self.game.ranked_by == "place" and set(pairing.lineup) == {AS_IT_WAS}

    def _scores(self, seeds: Collection[Seed]) -> list[float]:
        """Mean scores, or else shares of the points, less as much luck as they seem to follow."""
        if self.game.ranked_by == "score":
            return [_mean_score(seed) for seed in seeds]
        both = [(seed.luck or 0, _share(seed)) for seed in seeds]
        self._lucks_and_shares += both
        slope = 0.0
        if len(self._lucks_and_shares) > PAIRS_BEFORE_LUCK:
            with suppress(StatisticsError):  # which says that there was no luck
                slope = linear_regression(*zip(*self._lucks_and_shares, strict=True)).slope
        return [share - max(0, slope) * luck for luck, share in both]

    def _count(self, pair: Pair) -> None:
        self.matches += len(pair.outcomes)
        self.forfeits.add(pair)


def _share(seed: Seed) -> float:
    return fmean(points(own, other) for own, *others in seed.legs for other in others)


def _mean_score(seed: Seed) -> float:
    """NaN if none counts, since a rival forfeited."""
    score = seed.score()
    return math.nan if score is None else score
