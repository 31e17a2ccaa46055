"""How much each result counts, when the rest of the field contradicts it.

A version's results are grouped by the owner of the rival. A group is in doubt when it lies far from
what the version's other groups say of it, and those agree with each other. So results that were
thrown stand out, while a circle among a few bots, in which nothing agrees, counts in full.
"""

from typing import NamedTuple

import numpy as np

from ladder.ratings.maths.arrays import Floats, Ints
from ladder.ratings.maths.elo import ELO_PER_LOGIT

# A group counts in full up to this many standard deviations from what the others say.
DOUBTED_FROM = 3
# No result counts for nothing, since it may be all that links two parts of the field.
LEAST_WEIGHT = 0.001
# Added to a group's variance, so that one or two upsets are never in doubt.
_UPSETS = 1
# No honest bot follows the model exactly, and endless matches would show it. So a group's standard
# deviation is never taken to be less than this lead.
_LEAST_DEVIATION = 25 / ELO_PER_LOGIT
# The others speak for the field only as far as they are more than this many.
_TOO_FEW_OTHERS = 2
# Added to their disagreement, since a few may agree by chance.
_UNSEEN_DISAGREEMENT = 2


class Trust(NamedTuple):
    """The weight of each row of a table of results.

    Doubtful losses are discounted for both versions, but doubtful wins for the winner alone.
    Otherwise a bot that enough others lose to on purpose would have its honest losses forgiven.
    """

    shared: Floats
    own: Floats  # for the first version of each row, and then for the second: never more


class Groups:
    """The rows of a table of results, as each of their two versions sees them."""

    def __init__(self, first: Ints, second: Ints, owners: Ints) -> None:
        """`owners` are numbered from 0."""
        keys = np.r_[first, second] * len(owners) + owners[np.r_[second, first]]
        keys, self._group = np.unique(keys, return_inverse=True)
        self._version = keys // len(owners)

    def trust(self, surplus: Floats, information: Floats, weights: Floats) -> Trust:
        """From each row's points over what a fit with `weights` expects, laid out as `own` is."""
        stronger, uncertainty = self._say_of_the_others(
            self._sum(weights * surplus), self._sum(weights * information)
        )
        information = self._sum(information)
        miss = self._sum(surplus) - stronger * information
        variance = _UPSETS + information + information**2 * uncertainty
        variance = np.maximum(variance, (information * _LEAST_DEVIATION) ** 2)
        doubt = np.maximum(miss**2 / variance / DOUBTED_FROM**2, 1)
        weight = np.maximum(1 / doubt**2, LEAST_WEIGHT)
        shared = np.where(miss < 0, weight, 1)[self._group].reshape(2, -1).min(axis=0)
        return Trust(shared, np.minimum(weight[self._group], np.tile(shared, 2)))

    def _say_of_the_others(self, surplus: Floats, information: Floats) -> tuple[Floats, Floats]:
        """For each group, how much stronger than fitted its version is in its other groups.

        With it comes the variance of an honest group round that, beyond its own luck. It grows with
        the disagreement between the others, as in the method of DerSimonian and Laird.
        """
        total = self._of_the_others(information) + 1e-6
        stronger = self._of_the_others(surplus) / total
        scale = 1 / (information + _UPSETS)
        squared_misses = (
            self._of_the_others(scale * surplus**2)
            - self._of_the_others(scale * surplus * information) * 2 * stronger
            + self._of_the_others(scale * information**2) * stronger**2
        )
        by_chance = self._of_the_others(scale * information) - 1
        disagreement = np.maximum(squared_misses - by_chance, 0) + _UNSEEN_DISAGREEMENT
        share_of_one = self._of_the_others(information**2) / total**2
        spread = disagreement / total / np.maximum(1 - _TOO_FEW_OTHERS * share_of_one, 1e-9)
        return stronger, 1 / total + spread

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self._group, values).astype(np.float64)

    def _of_the_others(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._version, values)[self._version] - values)
