"""What one pair of matches says about its two bots. Standard library only."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from engine.log import FORFEITS, Log, course


class PairResult(NamedTuple):
    """Both matches of a pair, as the first bot sees them."""

    points: float  # from 0 to 2: a win is 1 and a draw is a half
    luck: float | None = None  # the points that chance gave it, if that was measured
    repeats: int = 0  # how many of the two were, step for step, an earlier match again


def digest(log: Log, seats: Sequence[int] = ()) -> int | None:
    """A number that is equal for matches with the same steps, rules and bots in their seats.

    A forfeit has none and so is never a repeat: a bot that always crashes must be found weak.
    """
    if log["result"]["reason"] in FORFEITS:
        return None
    whole = f"{course(log)} {log['rules']} {list(seats)}"
    return int.from_bytes(hashlib.sha256(whole.encode()).digest()[:8], signed=True)
