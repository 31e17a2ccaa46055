"""What one more pair would be worth: who on a ladder still needs matches, and against whom."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, ndtr

from ladder.ratings.maths.arrays import Flags, Floats, Ints, Sparse
from ladder.ratings.maths.elo import ELO_PER_LOGIT, MANY_MATCHES, Z95
from ladder.ratings.maths.fit import Fit
from ladder.ratings.maths.matchmaker import TOP_PLACES, Competitor, Prospects
from ladder.ratings.maths.scores import ELO_PER_DEVIATION, ScoreFit

# A version that cannot reach the resting width (it wins or loses nearly every match) rests
# once a pair would narrow it this many times less than the last pair of an even version does.
PATIENCE = 2
# A version that may be in the top places gets more time until it is known to within this, in Elo.
TOP_MARGIN = 25
# A rival is avoided as its owner nears this share of a version's matches, or the other way round.
RIVAL_SHARE = 0.5
# At most this many possible pairs are weighed, unless that leaves a version too few rivals.
PAIRS_WEIGHED = 40_000
FEWEST_RIVALS = 24


def prospects(
    fit: Fit, competitors: Sequence[Competitor], *, rest_margin: float, seats: int = 2
) -> Prospects:
    """Weigh the pairs that may be played. `competitors` are in the order of `fit.active`.

    A version needs matches while its interval is wider than ±`rest_margin` Elo, or it is
    provisional, and some pair would still narrow it. With a margin of 0 it always does.
    """
    elo, margin, matches = fit.figure[fit.active], fit.margin[fit.active], fit.matches[fit.active]
    rivals = _shortlists(elo, seed=int(matches.sum()))
    rows = np.broadcast_to(np.arange(len(elo))[:, None], rivals.shape)
    met, wasted = _cells(fit.met, rows, rivals), _cells(fit.wasted, rows, rivals)
    # Two bots that have mostly repeated themselves, or been discounted, will mostly be so again.
    gain = _information_gain(fit, rivals) * (1 - wasted / np.maximum(met, 1)) ** 2
    gain[fit.owners[rows] == fit.owners[rivals]] = 0
    # On a small site the house plays one owner most of the time, and rightly so.
    is_house = np.array([competitor.house for competitor in competitors])
    theirs = np.where(is_house[rivals], met, _cells(fit.met_owners, rivals, fit.owners[rows]))
    ours = _cells(fit.met_owners, rows, fit.owners[rivals])
    # The 4 keeps a version's first pair from counting as all of its matches.
    share = np.maximum(ours / (matches[rows] + 4), theirs / (matches[rivals] + 4)) / (seats - 1)
    # An owner with five bots is drawn no more often than an owner with one.
    variety = (
        np.maximum(1 - share / RIVAL_SHARE, 0.02) / np.bincount(fit.owners)[fit.owners[rivals]]
    )

    narrow_enough = rest_margin / fit.caution[fit.active]
    last_even_gain = (narrow_enough / Z95 / ELO_PER_LOGIT) ** 2 / 2
    best = gain.max(axis=1)
    wide = (margin > narrow_enough) & (best > last_even_gain / PATIENCE)
    if rest_margin:
        wide &= _awaited(competitors)
    return Prospects(
        competitors,
        seats,
        matches=matches,
        needs_matches=wide | (fit.provisional[fit.active] & (best > 0)),
        top_chance=_top_chance(elo, margin) * (margin > TOP_MARGIN),
        rivals=rivals,
        variety=variety,
        information_gain=gain,
    )


def score_prospects(
    fit: ScoreFit, competitors: Sequence[Competitor], *, rest_margin: float
) -> Prospects:
    """The same for a game ranked by score, where a version needs its rivals in fair shares."""
    active, seats = fit.active, fit.field.seats
    matches, vagueness, caution = fit.current[active], fit.vagueness[active], fit.caution[active]
    if seats == 1:  # it needs nobody
        rivals, gain = np.arange(len(active))[:, None], np.ones((len(active), 1))
    else:
        # A random order for a figure, since near rivals teach no more than others.
        seed = int(fit.matches.sum())
        rivals = _shortlists(np.random.default_rng(seed).random(len(active)), seed=seed)
        own, others = np.broadcast_arrays(active[:, None], active[rivals])
        fair = fit.field.share(own, others) * (own != others)
        behind = (
            fair * (matches[:, None] + seats) / (_cells(fit.met, own, others) + seats * fair + 1)
        )
        gain = np.sqrt(fair) * behind

    # A few equal scores look certain, and scores that rivals' forfeits keep spoiling never do.
    wide = (vagueness * caution > rest_margin) | (matches < MANY_MATCHES) | (not rest_margin)
    if rest_margin:
        enough = (Z95 * ELO_PER_DEVIATION * caution / rest_margin) ** 2 * seats
        wide &= (matches < np.maximum(PATIENCE * enough, MANY_MATCHES)) & _awaited(competitors)
    unranked = fit.provisional[active] & (matches < MANY_MATCHES * caution**2)
    figure = np.nan_to_num(fit.figure[active], nan=np.nanmin([*fit.figure, 0]))
    return Prospects(
        competitors,
        seats,
        matches=matches,
        needs_matches=(wide | unranked) & gain.any(axis=1),
        top_chance=_top_chance(figure, fit.margin[active] + 1e-9) * (vagueness > TOP_MARGIN),
        rivals=rivals,
        variety=np.ones(rivals.shape),
        information_gain=gain,
    )


def _awaited(competitors: Sequence[Competitor]) -> Flags:
    """Nobody awaits the house's rank, and narrowing a slow bot's would take a laptop an hour."""
    return np.array([not (each.house and each.is_slow) for each in competitors])


def _cells(table: Sparse, rows: Ints, columns: Ints) -> Floats:
    return np.asarray(table[rows.ravel(), columns.ravel()].reshape(rows.shape))


def _shortlists(elo: Floats, *, seed: int) -> Ints:
    """Each version's possible rivals: everyone, or in a large field some near it and some not."""
    size = len(elo)
    length = max(PAIRS_WEIGHED // size, FEWEST_RIVALS)
    if length >= size:
        return np.tile(np.arange(size), (size, 1))
    rng, order = np.random.default_rng(seed), elo.argsort()
    # Half are drawn from the tenth of the field that is nearest in rating.
    width = size // 10
    lowest = np.clip(order.argsort() - width // 2, 0, size - width)
    near = order[lowest[:, None] + rng.integers(width, size=(size, length // 2))]
    return np.hstack([near, rng.integers(size, size=near.shape)])


def _information_gain(fit: Fit, rivals: Ints) -> Floats:
    """The share of each version's variance that a pair with each of its rivals would remove."""
    strength = fit.figure[fit.active] / ELO_PER_LOGIT
    chance = expit(strength[:, None] - strength[rivals])
    information = 2 * chance * (1 - chance)
    variance = np.maximum(fit.covariance.variance(), 1e-12)
    together = fit.covariance.between(rivals)
    with_gap = variance[:, None] - together
    gap_variance = with_gap + variance[rivals] - together
    return np.asarray(
        information * with_gap**2 / (1 + information * gap_variance) / variance[:, None]
    )


def _top_chance(elo: Floats, margin: Floats) -> Floats:
    """Roughly how likely each version is to belong in the top places, if any can miss them."""
    if len(elo) <= TOP_PLACES:
        return np.zeros(len(elo))
    cut = np.sort(elo)[-TOP_PLACES - 1]
    return np.asarray(ndtr((elo - cut) / (margin / Z95)))
