"""What one more pair would teach: who on a ladder still needs matches, and against whom."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ladder.ratings.maths.elo import ELO_PER_LOGIT, Z95
from ladder.ratings.maths.fit import Fit, Flags, Floats

# From this many owners on, one owner's bots do not meet.
OWNERS_TO_SEPARATE = 5
# A version that cannot reach the resting width (it wins or loses nearly every match) rests
# once a pair would narrow it this many times less than the last pair of an even version does.
PATIENCE = 2
# A version that takes longer than this for one match, in seconds, is slow.
SLOW_MATCH = 0.5


@dataclass(frozen=True)
class Entrant:
    """An active version."""

    id: int
    owner: int
    seconds: float | None  # its own time in one match, once that is known
    house: bool = False

    @property
    def is_slow(self) -> bool:
        return self.seconds is None or self.seconds > SLOW_MATCH


@dataclass(frozen=True)
class Prospects:
    """A ladder's active versions; a table's row is about the version of the same index."""

    entrants: Sequence[Entrant]
    matches: Floats
    met: Floats
    lesson: Floats  # the share of the row's variance that a pair with the column would remove
    needy: Flags


def prospects(fit: Fit, entrants: Sequence[Entrant], *, rest_margin: float) -> Prospects:
    """Weigh every pair that may be played. `entrants` are in the order of `fit.active`.

    A version needs matches while its interval is wider than ±`rest_margin` Elo, or it is
    provisional, and some pair would still narrow it. With a margin of 0 it always does.
    """
    strength = fit.elo[fit.active] / ELO_PER_LOGIT
    chance = expit(strength[:, None] - strength)
    information = 2 * chance * (1 - chance)
    variance = np.maximum(fit.covariance.diagonal(), 1e-12)
    with_gap = variance[:, None] - fit.covariance
    gap_variance = with_gap + with_gap.T
    lesson = information * with_gap**2 / (1 + information * gap_variance) / variance[:, None]

    np.fill_diagonal(lesson, 0)
    owners = np.array([entrant.owner for entrant in entrants])
    if len(set(owners)) >= OWNERS_TO_SEPARATE:
        lesson[owners[:, None] == owners] = 0

    last_even_lesson = (rest_margin / Z95 / ELO_PER_LOGIT) ** 2 / 2
    best = lesson.max(axis=1)
    wide = (fit.margin[fit.active] > rest_margin) & (best > last_even_lesson / PATIENCE)
    if rest_margin:
        # Nobody awaits the house's rank, and narrowing a slow bot's would take a laptop an hour.
        wide &= [not (entrant.house and entrant.is_slow) for entrant in entrants]
    needy = wide | (fit.provisional[fit.active] & (best > 0))
    return Prospects(entrants, fit.matches[fit.active], fit.met, lesson, needy)
