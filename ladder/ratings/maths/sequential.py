"""Is one bot stronger than another? A sequential probability ratio test over pairs.

The two matches of a pair share their dice, so the pair is the unit of evidence.
Standard library only: the command line imports it.
"""

import math
from collections.abc import Sequence
from typing import Literal

from ladder.ratings.maths.elo import ELO_PER_LOGIT, Z95, Estimate, expected_score

__all__ = ["GAIN", "MAX_PAIRS", "Estimate", "PairCounts", "elo_difference", "verdict"]

# The pairs in which the first bot scored 0, 0.5, 1, 1.5 and 2 points.
PairCounts = Sequence[float]

# The test decides between "equal" and "ahead by GAIN Elo", and errs either way at most this often.
GAIN = 40
ERROR_RATE = 0.05
MAX_PAIRS = 500

_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# One imagined pair between equals, so that a few identical results do not look like certainty.
_IMAGINED = (0.25, 0.0, 0.5, 0.0, 0.25)
_BOUND = math.log(1 / ERROR_RATE)


def verdict(counts: PairCounts) -> Literal["stronger", "not-stronger"] | None:
    """The answer about the first bot, or None while more pairs are needed.

    Ask after each pair. If it is still None at MAX_PAIRS, the test ends undecided.
    """
    equal, ahead = 0.5, expected_score(GAIN)
    midway = (equal + ahead) / 2
    surplus = sum(count * (score - midway) for count, score in zip(counts, _SCORES, strict=True))
    log_ratio = (ahead - equal) * surplus / _spread(counts, around=midway)
    if log_ratio >= _BOUND:
        return "stronger"
    if log_ratio <= -_BOUND:
        return "not-stronger"
    return None


def elo_difference(counts: PairCounts) -> Estimate:
    """The first bot's lead and its 95% interval: finite even for a perfect score or no pairs."""
    pairs = sum(counts) + 1
    mean = sum(share * score for share, score in zip(_shares(counts), _SCORES, strict=True))
    elo = ELO_PER_LOGIT * math.log(mean / (1 - mean))
    error = ELO_PER_LOGIT * math.sqrt(_spread(counts, around=mean) / pairs) / (mean * (1 - mean))
    return Estimate(elo, elo - Z95 * error, elo + Z95 * error)


def _shares(counts: PairCounts) -> list[float]:
    pairs = sum(counts) + 1
    return [(real + imagined) / pairs for real, imagined in zip(counts, _IMAGINED, strict=True)]


def _spread(counts: PairCounts, *, around: float) -> float:
    """The mean squared distance of a pair's score from `around`."""
    shares = zip(_shares(counts), _SCORES, strict=True)
    return sum(share * (score - around) ** 2 for share, score in shares)
