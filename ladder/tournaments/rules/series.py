"""When a series is over, and who has won it."""

from typing import Literal, NamedTuple

from ladder.tournaments.rules.results import Pairing

# A level series of a knock-out goes on, a pair at a time, for at most this many.
EXTRA_PAIRS = 3


class Decision(NamedTuple):
    winner: int | None
    by: Literal["play", "seed", "forfeit", "bye"]


def decide(
    pairing: Pairing, *, lead: int, to_play: int, disabled: set[int], knockout: bool
) -> Decision | None:
    """None while it needs more pairs.

    `lead` is the first player's wins less its losses. `to_play` is the series' length less the
    pairs played, so it is below zero in extra pairs.
    """
    first, second = pairing
    players = {first, second or first}
    if second is None:
        return Decision(first if knockout or first not in disabled else None, "bye")
    if to_play <= 0:
        if lead:
            return Decision(first if lead > 0 else second, "play")
        if not knockout:
            return Decision(None, "play")
        if to_play <= -EXTRA_PAIRS and not players & disabled:
            return Decision(min(players), "seed")
    if players & disabled:
        # A bracket needs a winner even if both are disabled. It will forfeit its next series.
        return Decision(
            min(players - disabled, default=min(players) if knockout else None), "forfeit"
        )
    return None
