"""The Elo scale. Standard library only: the command line imports it."""

import math
from typing import NamedTuple

# Elo points in one unit of log-odds: a lead of 400 means odds of ten to one.
ELO_PER_LOGIT = 400 / math.log(10)
# Standard errors on each side of a 95% interval.
Z95 = 1.959964
# The rating of the house bot that pins the scale.
PIN_ELO = 1500.0
# Before its first match, a version is taken to be like its rivals, with this standard deviation.
PRIOR_ELO = 500.0
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
# A rank needs a few matches and a fair interval. A perfect score never gets such an interval,
# so many matches will do instead.
RANKED_MATCHES = 20
RANKED_MARGIN = 100
MANY_MATCHES = 200


class Estimate(NamedTuple):
    """A figure, such as a lead in Elo or in score, with its 95% interval."""

    value: float
    low: float
    high: float


def expected_score(lead: float) -> float:
    """The share of the points that a bot takes from one that is `lead` Elo weaker."""
    return 1 / (1 + math.exp(-lead / ELO_PER_LOGIT))
