"""The Bradley-Terry fit: the strengths that best explain a table of head-to-head results.

Versions are numbered from 0 here, and strengths are in log-odds until they are handed out.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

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
from ladder.ratings.maths.trust import Groups, Trust

# A version counts in full towards the mean of the field once it is known to within this.
WELL_KNOWN_ELO = 50
# What a result weighs depends on the strengths, so the two are found in turns, until none moves
# by this many Elo.
SETTLED_ELO = 0.5
MOST_ROUNDS = 20


@dataclass(frozen=True)
class Ratings:
    """What the results say of every version, in a game of any shape."""

    figure: Floats  # its Elo, or its mean score
    margin: Floats  # half of the 95% interval
    matches: Floats
    provisional: Flags
    caution: Floats  # how many times narrower than usual its interval must get
    active: Ints  # the field
    uses_luck: bool  # whether luck was taken out of any result


@dataclass(frozen=True)
class Fit(Ratings):
    """Ratings by place. An interval is that of the gap to the mean of the field."""

    weights: Floats  # for each row of the results, how much of it counts
    # The rest is about the active versions alone.
    covariance: Covariance  # against the mean of the field
    met: Sparse  # the matches between each two
    wasted: Sparse  # how many of those were repeats, or were discounted
    owners: Ints  # numbered from 0
    met_owners: Sparse  # each version's matches against each owner


def fit(results: Results, *, is_active: Flags, pin: int | None, owners: Ints | None = None) -> Fit:
    """Rate the versions, so that `pin` (or else the mean of the field) stands at 1500.

    At least one version must be active. Results between versions with the same number in `owners`
    do not count. Without it, each has an owner of its own.
    """
    size, active = len(is_active), np.flatnonzero(is_active)
    owners = np.arange(size) if owners is None else np.unique(owners, return_inverse=True)[1]
    between_owners = owners[results.first] != owners[results.second]
    results = results.only(between_owners)
    met = results.table(results.matches, size)
    group = connected_components(met, directed=False)[1]

    prior = _prior(results, size)
    strength, counted, trust, uses_luck = _settle(results, prior, owners)
    least = trust.own.reshape(2, -1).min(axis=0)
    strength -= (np.bincount(group, strength) / np.bincount(group))[group]

    links = results.table(_information(results, least * counted, strength) + prior, size)
    # Groups that have never met are each taken to be average, as one new version is.
    anchors = PRIOR_PRECISION / np.bincount(group)[group]
    variance = 1 / (links.sum(axis=1) + anchors)
    core, errors = covariance(links, anchors, is_active, pin)
    weights = _weights(errors.of_first(len(active)), own_variance=variance[active])
    errors = errors.against_mean(weights)
    if len(active) > 1:  # a lone version is its own field, which says nothing of its strength
        variance[core] = errors.variance()
    matches = results.played(size)
    margin = Z95 * ELO_PER_LOGIT * np.sqrt(np.where(matches, variance, 1 / PRIOR_PRECISION))

    origin = weights @ strength[active] if pin is None else strength[pin]
    elo = PIN_ELO + ELO_PER_LOGIT * (strength - origin)
    caution = caution_for_tries(elo, margin, owners, has_played=matches > 0)
    apart = group != np.bincount(group[active], weights).argmax()
    counts_for = np.zeros(len(between_owners))
    counts_for[between_owners] = least
    wasted = results.table(results.matches * (1 - results.fresh * least), size)
    return Fit(
        figure=elo,
        margin=margin,
        matches=matches,
        provisional=apart | is_vague(margin, matches, caution),
        caution=caution,
        weights=counts_for,
        uses_luck=uses_luck,
        active=active,
        covariance=errors.of_first(len(active)),
        met=met[active][:, active],
        wasted=wasted[active][:, active],
        owners=owners[active],
        met_owners=met[active] @ sparse.csr_array((np.ones(size), (np.arange(size), owners))),
    )


def caution_for_tries(figure: Floats, margin: Floats, owners: Ints, *, has_played: Flags) -> Floats:
    """How many times narrower an interval must get, for an owner who could pick a lucky version.

    The tries are the owner's versions whose intervals overlap its own. The luckiest of n is lucky
    by about the root of log n, so that much takes away the gain from trying more often.
    """
    # Each owner gets a stretch of the line to themselves, so that one search serves all.
    stretch = np.ptp(figure) + 2 * margin.max() + 1
    middle = figure + stretch * owners
    low, high = middle - margin, middle + margin
    begun = np.sort(low[has_played]).searchsorted(high, side="right")
    ended = np.sort(high[has_played]).searchsorted(low)
    return np.asarray(np.sqrt(np.log(np.maximum(begun - ended, np.e))))


def is_vague(margin: Floats, matches: Floats, caution: Floats) -> Flags:
    """Whether there is too little evidence for a rank. `margin` is in Elo."""
    wide = (margin * caution > RANKED_MARGIN) & (matches < MANY_MATCHES * caution**2)
    return wide | (matches < RANKED_MATCHES)


def _prior(results: Results, size: int) -> Floats:
    """For each row, how firmly its two versions are taken to be equal before they play.

    A version is held to the mean of its rivals. Holding all to one mean would be the same where
    all have met, but would shrink a long chain of versions that met only their neighbours.
    """
    rivals = results.per_version(np.ones(len(results.first)), size)
    fewest = np.minimum(rivals[results.first], rivals[results.second])
    return np.asarray(PRIOR_PRECISION / (fewest + 1))


def _settle(results: Results, prior: Floats, owners: Ints) -> tuple[Floats, Floats, Trust, bool]:
    """The strengths, each row's worth in matches, its weights, and whether luck was taken out."""
    groups = Groups(results.first, results.second, owners)
    trust = Trust(np.ones(len(prior)), np.ones(2 * len(prior)))
    start = np.zeros(len(owners))
    strength = together = _most_likely(results, *results.plain(), prior, start=start)
    for _ in range(MOST_ROUNDS):
        adjusted = results.without_luck(together, trust.shared)
        counted, points = adjusted or results.by_seed(together, trust.shared)
        rows = _Seen.of(results, counted, points, prior)
        trust = groups.trust(*rows.surplus_and_information(strength, together), trust.own)
        weighed = trust.shared * counted, trust.shared * points
        together = _most_likely(results, *weighed, prior, start=together)
        strength, before = rows.fit_alone(together, trust.own), strength
        if ELO_PER_LOGIT * np.abs(strength - before).max() < SETTLED_ELO:
            break
    return strength, counted, trust, adjusted is not None


class _Seen(NamedTuple):
    """The rows of the results as their first versions see them, and then as their second do."""

    version: Ints
    rival: Ints
    matches: Floats
    points: Floats
    prior: Floats

    @classmethod
    def of(cls, results: Results, matches: Floats, points: Floats, prior: Floats) -> Self:
        who = np.r_[results.first, results.second], np.r_[results.second, results.first]
        return cls(*who, np.tile(matches, 2), np.r_[points, matches - points], np.tile(prior, 2))

    def surplus_and_information(self, own: Floats, rivals: Floats) -> tuple[Floats, Floats]:
        chance = expit(own[self.version] - rivals[self.rival])
        return self.points - self.matches * chance, self.matches * chance * (1 - chance)

    def fit_alone(self, together: Floats, weights: Floats) -> Floats:
        """Each version's strength by its own weights, with its rivals held where they are."""
        strength, size = together.copy(), len(together)
        for _ in range(MOST_ROUNDS):
            surplus, information = self.surplus_and_information(strength, together)
            pull = weights * surplus - self.prior * (strength[self.version] - together[self.rival])
            firmness = np.bincount(self.version, weights * information + self.prior, size)
            step = np.clip(np.bincount(self.version, pull, size) / (firmness + 1e-6), -1, 1)
            strength += step
            if np.abs(step).max() < 0.01:
                break
        return strength


def _most_likely(
    results: Results, matches: Floats, points: Floats, prior: Floats, *, start: Floats
) -> Floats:
    """Newton's method, with a step halved while it would make the fit worse."""
    size = len(start)

    def misfit(strength: Floats) -> float:
        lead = results.leads(strength)
        return float(matches @ np.logaddexp(0, lead) - points @ lead + prior @ lead**2 / 2)

    strength, before = start.copy(), misfit(start)
    while True:
        lead = results.leads(strength)
        pull = points - matches * expit(lead) - prior * lead
        slope = np.bincount(results.first, pull, size) - np.bincount(results.second, pull, size)
        links = results.table(_information(results, matches, strength) + prior, size)
        # Only gaps are fitted, so without the small addition there would be no one solution.
        information = links.sum(axis=1) + 1e-6
        step, _ = cg(
            sparse.diags_array(information) - links,
            slope,
            rtol=1e-4,
            atol=1e-8,
            M=sparse.diags_array(1 / information),
        )
        while (longest := np.abs(step).max()) > 1e-4 and (now := misfit(strength + step)) >= before:
            step /= 2
        strength += step
        if longest <= 1e-4:
            return strength
        before = now


def _information(results: Results, matches: Floats, strength: Floats) -> Floats:
    """How much each row's matches say about the gap between its two versions."""
    chance = expit(results.leads(strength))
    return np.asarray(matches * chance * (1 - chance))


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
