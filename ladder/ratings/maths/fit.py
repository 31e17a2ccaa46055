"""The Bradley-Terry fit: the strengths that best explain a table of head-to-head results.

Versions are numbered from 0 here, and strengths are in log-odds until they are handed out.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit

from ladder.ratings.maths.elo import ELO_PER_LOGIT, PIN_ELO, PRIOR_ELO, Z95

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Sparse = Any  # scipy ships no types

PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
# A version counts in full towards the mean of the field once it is known to within this.
WELL_KNOWN_ELO = 50
# The intervals are exact for this many versions. Past it, results between two of the other,
# retired versions still move the ratings, but are not counted towards narrowing the intervals.
EXACT_VERSIONS = 1200

# A rank needs a few matches and a fair interval. A perfect score never gets such an interval,
# so many matches will do instead.
RANKED_MATCHES = 20
RANKED_MARGIN = 100
MANY_MATCHES = 200


@dataclass(frozen=True)
class Results:
    """A row for each two versions that have met: their matches, and the first one's points."""

    first: Ints
    second: Ints
    matches: Floats
    points: Floats

    def table(self, values: Floats, size: int) -> Sparse:
        """The symmetric matrix that holds each row's value at its two versions."""
        places = np.r_[self.first, self.second], np.r_[self.second, self.first]
        return sparse.csr_array((np.r_[values, values], places), shape=(size, size))


@dataclass(frozen=True)
class Fit:
    """What the results say of every version, and of the active ones together."""

    elo: Floats
    margin: Floats  # half of the 95% interval, against the mean of the field
    matches: Floats
    provisional: Flags
    active: Ints  # the field; the rest is about these versions alone, in this order
    weights: Floats  # each one's part in the mean of the field
    covariance: Floats  # in log-odds, against that mean
    met: Floats  # the matches between each two


def fit(results: Results, *, is_active: Flags, pin: int | None) -> Fit:
    """Rate the versions, so that `pin` (or else the mean of the field) stands at 1500.

    At least one version must be active.
    """
    size, active = len(is_active), np.flatnonzero(is_active)
    strength = _most_likely(results, size)
    links = _links(results, strength)
    information = links.sum(axis=1) + PRIOR_PRECISION

    core = _core(links, is_active, pin)
    covariance = _covariance(links, core)
    field = slice(len(active))
    weights = _weights(covariance[field, field], own_variance=1 / information[active])
    with_mean = covariance[:, field] @ weights
    covariance += weights @ with_mean[field] - with_mean[:, None] - with_mean
    variance = 1 / information
    if len(active) > 1:  # a lone version is its own field, which says nothing of its strength
        variance[core] = covariance.diagonal()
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
        active=active,
        weights=weights,
        covariance=covariance[field, field],
        met=met[active][:, active].toarray(),
    )


def _most_likely(results: Results, size: int) -> Floats:
    """Newton's method, with a step halved while it would make the fit worse."""
    first, second = results.first, results.second

    def misfit(strength: Floats) -> float:
        lead = strength[first] - strength[second]
        surprise = results.matches @ np.logaddexp(0, lead) - results.points @ lead
        return float(surprise + PRIOR_PRECISION / 2 * strength @ strength)

    strength = np.zeros(size)
    while True:
        surplus = results.points - results.matches * expit(strength[first] - strength[second])
        slope = np.bincount(first, surplus, size) - np.bincount(second, surplus, size)
        links = _links(results, strength)
        information = links.sum(axis=1) + PRIOR_PRECISION
        step, _ = cg(
            sparse.diags_array(information) - links,
            slope - PRIOR_PRECISION * strength,
            rtol=1e-4,
            M=sparse.diags_array(1 / information),
        )
        before = misfit(strength)
        while (longest := np.abs(step).max()) > 1e-4 and misfit(strength + step) >= before:
            step /= 2
        strength += step
        if longest <= 1e-4:
            return strength


def _links(results: Results, strength: Floats) -> Sparse:
    """How much the matches between each two versions say about the gap between them."""
    chance = expit(strength[results.first] - strength[results.second])
    return results.table(results.matches * chance * (1 - chance), len(strength))


def _core(links: Sparse, is_active: Flags, pin: int | None) -> Ints:
    """The versions to treat exactly: the active ones, then the pin and their closest rivals."""
    active, retired = np.flatnonzero(is_active), np.flatnonzero(~is_active)
    closeness = links @ is_active.astype(float)
    if pin is not None:
        closeness[pin] = np.inf
    closest = retired[np.argsort(-closeness[retired], kind="stable")]
    return np.concatenate([active, closest[: max(EXACT_VERSIONS - len(active), 1)]])


def _covariance(links: Sparse, core: Ints) -> Floats:
    """The covariance of the core's strengths, with other versions as bridges between them."""
    rows = links[core]
    precision = np.diag(rows.sum(axis=1) + PRIOR_PRECISION) - rows[:, core].toarray()
    if len(core) < links.shape[0]:
        bridges = rows[:, np.setdiff1d(np.arange(links.shape[0]), core)]
        firmness = bridges.sum(axis=0) + PRIOR_PRECISION
        precision -= ((bridges / firmness) @ bridges.T).toarray()
    return np.asarray(np.linalg.inv(precision), dtype=np.float64)


def _weights(covariance: Floats, *, own_variance: Floats) -> Floats:
    """Each active version's part in the mean of the field: equal, once all are well known.

    In a plain mean, one newcomer or one perfect score would widen every interval of a small field.
    """
    floor = np.maximum(own_variance, (WELL_KNOWN_ELO / Z95 / ELO_PER_LOGIT) ** 2)
    weights = 1 / floor / np.sum(1 / floor)
    for _ in range(8):
        with_mean = covariance @ weights
        variance = covariance.diagonal() - 2 * with_mean + weights @ with_mean
        weights = 1 / np.maximum(variance, floor)
        weights /= weights.sum()
    return weights
