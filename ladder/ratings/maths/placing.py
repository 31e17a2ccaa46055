"""Placing one bot on the scale, by its results against rivals whose ratings stay as they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from ladder.ratings.maths.elo import ELO_PER_LOGIT, PRIOR_PRECISION, Z95


class Record(NamedTuple):
    """Against one rival. A match with several rivals is shared out between them."""

    elo: float
    margin: float
    matches: float
    points: float


def place(records: Sequence[Record]) -> tuple[float, float]:
    """Its Elo and half of its 95% interval, which includes the doubt about its rivals.

    The model and the prior are those of the fit: before it plays, it is like its rivals.
    """
    elo, margin, matches, points = np.array(records).T
    rivals = elo / ELO_PER_LOGIT
    middle = rivals.mean()

    def slope(strength: float) -> float:
        surplus = points.sum() - matches @ expit(strength - rivals)
        return float(surplus - PRIOR_PRECISION * (strength - middle))

    strength = brentq(slope, rivals.min() - 50, rivals.max() + 50)
    chance = expit(strength - rivals)
    information = matches * chance * (1 - chance)
    own = Z95 * ELO_PER_LOGIT / np.sqrt(information.sum() + PRIOR_PRECISION)
    inherited = np.linalg.norm(information / information.sum() * margin)
    return float(ELO_PER_LOGIT * strength), float(np.hypot(own, inherited))
