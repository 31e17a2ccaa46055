"""Is one bot stronger than another? A sequential probability ratio test over pairs.

The two matches of a pair share their dice, so the pair is the unit of evidence.
Standard library only: the command line imports it.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from ladder.ratings.maths.elo import ELO_PER_LOGIT, Z95, Estimate, expected_score
from ladder.ratings.maths.pairs import PairResult

# The test decides between "equal" and "ahead by GAIN Elo", and errs either way at most this often.
GAIN = 40
ERROR_RATE = 0.05
MAX_PAIRS = 500
# Luck can seem to explain a little of any score, or much of a short one, by accident. So it is
# taken out only after this many pairs, and if that leaves at most this much of the variance.
PAIRS_BEFORE_LUCK = 10
MOST_VARIANCE_LEFT = 0.9
# What is left is mostly rare upsets, so it is taken to include this many pairs that luck misses.
UNSEEN_UPSETS = 2

# One imagined pair between equals, so that a few identical results do not look like certainty.
_IMAGINED_POINTS = 1.0
_IMAGINED_SQUARE = 1.5
_BOUND = math.log(1 / ERROR_RATE)
_PAIR_DEVIATION = math.sqrt(1 / 8)  # of the share of the points in two tosses of a coin

Verdict = Literal["stronger", "not-stronger"]


def most_pairs(gain: float = GAIN) -> int:
    """When a test for that lead ends undecided. Half the lead takes four times the pairs."""
    return math.ceil(MAX_PAIRS * max(GAIN / gain, 0.5) ** 2)


class _Share(NamedTuple):
    """The first bot's share of the points in a pair: its mean and variance over so many pairs."""

    mean: float
    variance: float
    pairs: float

    @property
    def error(self) -> float:
        """The standard error of the lead, in Elo."""
        slope = ELO_PER_LOGIT / (self.mean * (1 - self.mean))
        return slope * math.sqrt(self.variance / self.pairs)


@dataclass
class Evidence:
    """Running sums over the pairs between two bots, as the first bot sees them."""

    pairs: float = 0
    repeats: float = 0
    points: float = 0
    luck: float = 0
    points_squared: float = 0
    luck_squared: float = 0
    points_by_luck: float = 0

    @classmethod
    def of(cls, results: Iterable[PairResult]) -> Self:
        evidence = cls()
        for result in results:
            evidence.add(result)
        return evidence

    def add(self, result: PairResult, *, weight: float = 1) -> None:
        """A test must add pairs in the order of queueing: those that end first are no fair pick."""
        points, luck = result.points, result.luck or 0
        self.pairs += weight
        self.repeats += weight * result.repeats
        self.points += weight * points
        self.luck += weight * luck
        self.points_squared += weight * points**2
        self.luck_squared += weight * luck**2
        self.points_by_luck += weight * points * luck

    def verdict(self, gain: float = GAIN) -> Verdict | None:
        """Whether the first bot is `gain` Elo ahead or only equal. None while that is not clear.

        Ask after each pair. If it is still None at `most_pairs(gain)`, the test ends undecided.
        """
        share = self._without_luck() or self._plain()
        equal, ahead = 0.5, expected_score(gain)
        midway = (equal + ahead) / 2
        surplus = share.pairs * (share.mean - midway) - (_IMAGINED_POINTS / 2 - midway)
        return _verdict((ahead - equal) * surplus / (share.variance + (share.mean - midway) ** 2))

    def estimate(self) -> Estimate:
        """The first bot's lead and its 95% interval: finite for a perfect score or no pairs too."""
        share = self._without_luck() or self._plain()
        elo = ELO_PER_LOGIT * math.log(share.mean / (1 - share.mean))
        return Estimate(elo, elo - Z95 * share.error, elo + Z95 * share.error)

    @property
    def uses_luck(self) -> bool:
        """Whether the verdict and the estimate have luck taken out of them."""
        return self._without_luck() is not None

    @property
    def _fresh(self) -> float:
        """The part of the matches that are no repeats. All weigh alike, and add up to only that."""
        return 1 - self.repeats / (2 * self.pairs) if self.pairs else 1

    def _plain(self) -> _Share:
        pairs = self._fresh * self.pairs + 1
        mean = (self._fresh * self.points + _IMAGINED_POINTS) / 2 / pairs
        square = (self._fresh * self.points_squared + _IMAGINED_SQUARE) / 4 / pairs
        return _Share(mean, square - mean**2, pairs)

    def _without_luck(self) -> _Share | None:
        """The share less as much of the luck as it follows, or None if that is no more precise.

        Luck averages zero, so any multiple of it may be taken away. A bot that wins whatever the
        dice do has a score that does not follow its luck, and none is taken.
        """
        plain = self._plain()
        if plain.pairs <= PAIRS_BEFORE_LUCK:
            return None
        scale = self._fresh / plain.pairs
        luck = scale * self.luck / 2
        variance = scale * self.luck_squared / 4 - luck**2
        covariance = scale * self.points_by_luck / 4 - plain.mean * luck
        if min(variance, covariance) <= 0:
            return None
        multiple = min(covariance / variance, 1)
        rest = plain.variance - 2 * multiple * covariance + multiple**2 * variance
        rest += UNSEEN_UPSETS * plain.variance / plain.pairs
        share = _Share(plain.mean - multiple * luck, rest, plain.pairs)
        helps = rest <= MOST_VARIANCE_LEFT * plain.variance and 0 < share.mean < 1
        return share if helps and share.error < plain.error else None


@dataclass
class Difference:
    """The same for a game ranked by score: sums over each seed's difference of two mean scores."""

    pairs: int = 0
    total: float = 0
    squares: float = 0

    @classmethod
    def of(cls, differences: Iterable[float]) -> Self:
        evidence = cls()
        for difference in differences:
            evidence.add(difference)
        return evidence

    def add(self, difference: float) -> None:
        self.pairs += 1
        self.total += difference
        self.squares += difference * difference

    def verdict(self, gain: float = GAIN) -> Verdict | None:
        """Scores have no common unit, so the lead sought is as many standard deviations of a seed
        as `gain` Elo is of a pair between equals. 40 Elo is about a sixth of one.
        """
        sought = (expected_score(gain) - 0.5) / _PAIR_DEVIATION
        deviation = math.sqrt(self.squares / self.pairs) if self.squares else 1
        return _verdict(sought * (self.total / deviation - self.pairs * sought / 2))

    def estimate(self) -> Estimate:
        """The first bot's lead in score, and its 95% interval."""
        lead = self.total / max(self.pairs, 1)
        if self.pairs < 2:
            return Estimate(lead, lead - Z95 * abs(lead), lead + Z95 * abs(lead))
        freedom = self.pairs - 1
        error = math.sqrt(max(self.squares - lead * self.total, 0) / freedom / self.pairs)
        # Student's t, by the first terms of its series.
        margin = (Z95 + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3) * error
        return Estimate(lead, lead - margin, lead + margin)


def _verdict(log_ratio: float) -> Verdict | None:
    if log_ratio >= _BOUND:
        return "stronger"
    if log_ratio <= -_BOUND:
        return "not-stronger"
    return None
