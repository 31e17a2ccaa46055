"""The Bradley-Terry fit: the strengths that best explain a table of head-to-head results.

Versions are numbered from 0 here, and strengths are in log-odds until they are handed out.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.covariance import Covariance, covariance
from ladder.ratings.maths.elo import (
    ELO_PER_LOGIT,
    MANY_MATCHES,
    PIN_ELO,
    PRIOR_PRECISION,
    RANKED_MARGIN,
    RANKED_MATCHES,
    Z95,
)
from ladder.ratings.maths.results import Results

# A version counts in full towards the mean of the field once it is known to within this.
WELL_KNOWN_ELO = 50
# How much a pair weighs without its luck depends on the strengths, so the two are found in turns.
LUCK_ROUNDS = 2


@dataclass(frozen=True)
class Fit:
    """What the results say of every version, and of the active ones together."""

    elo: Floats
    margin: Floats  # half of the 95% interval, against the mean of the field
    matches: Floats
    provisional: Flags
    uses_luck: bool  # whether luck was taken out of any result
    active: Ints  # the field; the rest is about these versions alone, in this order
    covariance: Covariance  # against the mean of the field
    met: Sparse  # the matches between each two
    repeats: Sparse  # how many of those were repeats


def fit(results: Results, *, is_active: Flags, pin: int | None) -> Fit:
    """Rate the versions, so that `pin` (or else the mean of the field) stands at 1500.

    At least one version must be active.
    """
    size, active = len(is_active), np.flatnonzero(is_active)
    counted, points = results.plain()
    strength, uses_luck = _most_likely(results, counted, points, start=np.zeros(size)), False
    for _ in range(LUCK_ROUNDS):
        if adjusted := results.without_luck(strength):
            (counted, points), uses_luck = adjusted, True
            strength = _most_likely(results, counted, points, start=strength)

    links = _links(results, counted, strength)
    variance = 1 / (links.sum(axis=1) + PRIOR_PRECISION)
    core, errors = covariance(links, is_active, pin)
    weights = _weights(errors.of_first(len(active)), own_variance=variance[active])
    errors = errors.against_mean(weights)
    if len(active) > 1:  # a lone version is its own field, which says nothing of its strength
        variance[core] = errors.variance()
    margin = Z95 * ELO_PER_LOGIT * np.sqrt(variance)

    met = results.table(results.matches, size)
    matches = met.sum(axis=1)
    group = connected_components(met, directed=False)[1]
    apart = group != np.bincount(group[active], weights).argmax()
    vague = (margin > RANKED_MARGIN) & (matches < MANY_MATCHES)
    origin = weights @ strength[active] if pin is None else strength[pin]
    return Fit(
        elo=PIN_ELO + ELO_PER_LOGIT * (strength - origin),
        margin=margin,
        matches=matches,
        provisional=apart | vague | (matches < RANKED_MATCHES),
        uses_luck=uses_luck,
        active=active,
        covariance=errors.of_first(len(active)),
        met=met[active][:, active],
        repeats=results.table(results.matches * (1 - results.fresh), size)[active][:, active],
    )


def _most_likely(results: Results, matches: Floats, points: Floats, *, start: Floats) -> Floats:
    """Newton's method, with a step halved while it would make the fit worse."""
    first, second, size = results.first, results.second, len(start)

    def misfit(strength: Floats) -> float:
        lead = strength[first] - strength[second]
        surprise = matches @ np.logaddexp(0, lead) - points @ lead
        return float(surprise + PRIOR_PRECISION / 2 * strength @ strength)

    strength, before = start.copy(), misfit(start)
    while True:
        surplus = points - matches * expit(strength[first] - strength[second])
        slope = np.bincount(first, surplus, size) - np.bincount(second, surplus, size)
        links = _links(results, matches, strength)
        information = links.sum(axis=1) + PRIOR_PRECISION
        step, _ = cg(
            sparse.diags_array(information) - links,
            slope - PRIOR_PRECISION * strength,
            rtol=1e-4,
            M=sparse.diags_array(1 / information),
        )
        while (longest := np.abs(step).max()) > 1e-4 and (now := misfit(strength + step)) >= before:
            step /= 2
        strength += step
        if longest <= 1e-4:
            return strength
        before = now


def _links(results: Results, matches: Floats, strength: Floats) -> Sparse:
    """How much the matches between each two versions say about the gap between them."""
    chance = expit(strength[results.first] - strength[results.second])
    return results.table(matches * chance * (1 - chance), len(strength))


def _weights(errors: Covariance, *, own_variance: Floats) -> Floats:
    """Each active version's part in the mean of the field: equal, once all are well known.

    In a plain mean, one newcomer or one perfect score would widen every interval of a small field.
    """
    floor = np.maximum(own_variance, (WELL_KNOWN_ELO / Z95 / ELO_PER_LOGIT) ** 2)
    weights = 1 / floor / np.sum(1 / floor)
    for _ in range(8):
        weights = 1 / np.maximum(errors.against_mean(weights).variance(), floor)
        weights /= weights.sum()
    return weights
