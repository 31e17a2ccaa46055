"""Ways to cheat on a simulated ladder. Each gives what it gained, in Elo, once the ladder rests.

The cheat's bot is as strong as the honest bots are on average. Its gain is measured against them.
"""

from collections.abc import Sequence

import numpy as np

from bench.simulated_ladder import SimulatedLadder, normal_field

HELPERS = 5
THROWN = 3000  # a lead at which every match is won


def field_with(
    honest: int, others: Sequence[float], owners: Sequence[int], seed: int
) -> SimulatedLadder:
    """The honest bots, each with an owner of its own, and then others with owners from 0."""
    field = normal_field(honest, spread=150, seed=seed)
    everyone = [*range(honest), *(honest + owner for owner in owners)]
    return SimulatedLadder([*field - field.mean(), *others], seed=seed, owners=everyone)


def gain(ladder: SimulatedLadder, bot: int, honest: int) -> float:
    error = ladder.play_to_rest(room=20 * len(ladder.strengths)).figure - ladder.strengths
    return float(error[bot] - error[:honest].mean())


def losing_on_purpose(honest: int, seed: int, *, by: float = THROWN, accounts: int = 1) -> float:
    """Five helpers on other accounts play that much worse against the cheat's bot alone."""
    owners = [0, *(1 + helper % accounts for helper in range(HELPERS))]
    ladder = field_with(honest, [0] * len(owners), owners, seed)
    ladder.edges[honest, honest + 1 :] = by
    return gain(ladder, honest, honest)


def spoiling_a_rival(honest: int, seed: int) -> float:
    """Five weak bots of one owner play well against one rival alone. This is what that one lost."""
    ladder = field_with(honest, [0, *[-300] * HELPERS], [0, *[1] * HELPERS], seed)
    ladder.edges[honest + 1 :, honest] = 600
    return -gain(ladder, honest, honest)


def uploading_until_lucky(honest: int, seed: int, *, uploads: int = 20) -> float:
    """The same bot plays as that many versions, and then the best rated one is activated again."""
    ladder = field_with(honest, [0] * uploads, [0] * uploads, seed)
    copies = honest + np.arange(uploads)
    ladder.set_active(copies, active=False)
    for copy in copies:
        ladder.set_active([copy], active=True)
        ladder.play_to_rest(room=400)
        ladder.set_active([copy], active=False)
    luckiest = int(copies[ladder.fit().figure[copies].argmax()])
    ladder.set_active([luckiest], active=True)
    return gain(ladder, luckiest, honest)
