"""How matches become a score, and scores a mark. Plain functions over plain data."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from engine.outcome import Finish, points
from ladder.ratings.maths.elo import Z95
from ladder.ratings.maths.sequential import Difference

USUAL_TOTAL = 100
# The standard deviation of one seed's score is never more than this in a game ranked by place.
WIDEST_SPREAD = 0.5


class Score(NamedTuple):
    mean: float
    margin: float | None
    """Half of its 95% interval. None if one seed is all there is to go by."""


class Scale(NamedTuple):
    """What a score against one opponent is worth."""

    points: float
    zero_at: float
    full_at: float | None
    """None leaves the score as it is."""

    def earned(self, score: float) -> float | None:
        if self.full_at is None:
            return None
        if score >= self.full_at:
            return self.points
        if score <= self.zero_at:
            return 0
        return self.points * (score - self.zero_at) / (self.full_at - self.zero_at)


def seed_score(legs: Sequence[Sequence[Finish]], *, by_score: bool) -> float | None:
    """For the first of the lineup: its mean score, or the share of the others that it beat."""
    if not by_score:
        return fmean(points(own, other) for own, *others in legs for other in others)
    scores = [own.score for own, *_ in legs if own.counts and own.score is not None]
    return fmean(scores) if scores else None


def score_of(seeds: Sequence[float], *, by_score: bool) -> Score:
    # A win and a loss are added for the margin's sake, or five wins in five would look certain.
    sample = Difference.of(seeds if by_score else [*seeds, 0, 1])
    middle, _, high = sample.estimate()
    # Rounded, or a sum of thirds could fall a hair short of the score that earns the points.
    return Score(round(fmean(seeds), 12), high - middle if sample.pairs > 1 else None)


def overall(scores: Sequence[Score], scales: Sequence[Scale]) -> Score:
    """Each opponent weighs as much as its points. Each has its own seeds, and so its own luck."""
    total = sum(scale.points for scale in scales)
    weighed = [(scale.points / total, score) for scale, score in zip(scales, scores, strict=True)]
    margins = [weight * score.margin for weight, score in weighed if score.margin is not None]
    mean = sum(weight * score.mean for weight, score in weighed)
    return Score(mean, math.hypot(*margins) if len(margins) == len(scores) else None)


def mark_of(scores: Sequence[Score], scales: Sequence[Scale]) -> float:
    if out_of(scales) is None:
        return round(overall(scores, scales).mean, 2)
    earned = (scale.earned(score.mean) for scale, score in zip(scales, scores, strict=True))
    return round(sum(each or 0 for each in earned), 2)


def out_of(scales: Sequence[Scale]) -> float | None:
    """None where the mark is just the score."""
    if any(scale.full_at is None for scale in scales):
        return None
    return round(sum(scale.points for scale in scales), 2)


def margin_with(seeds: int, spread: float) -> float:
    """What to expect of a score, where one seed's has that standard deviation."""
    return Z95 * spread / math.sqrt(seeds)
