"""How much worker time a pair takes, for the queue and the matchmaker alike. Needs no Django."""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Seconds = TypeVar("Seconds", float, "NDArray[np.float64]")

SHORTEST_MATCH_SECONDS = 0.02


def pair_seconds(match: Seconds, seats: int = 2) -> Seconds:
    """`match` is the sum of its versions' `seconds`, which include the time off the clock."""
    shortfall = SHORTEST_MATCH_SECONDS - match
    # Not `max`, which takes no array.
    return seats * (match + shortfall * (shortfall > 0))
