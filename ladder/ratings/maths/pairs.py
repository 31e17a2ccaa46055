"""What one pair of matches says about its two bots. Standard library only."""

from typing import NamedTuple

from engine.log import FORFEITS, Log, course


class PairResult(NamedTuple):
    """Both matches of a pair, as the first bot sees them."""

    points: float  # from 0 to 2: a win is 1 and a draw is a half
    luck: float | None = None  # the points that chance gave it, if that was measured
    repeats: int = 0  # how many of the two were, step for step, an earlier match again


def digest(log: Log) -> int | None:
    """A number that is equal for matches with the same steps, and fits a database's integer.

    A forfeit has none and so is never a repeat: a bot that always crashes must be found weak.
    """
    return None if log["result"]["reason"] in FORFEITS else int(course(log)[:15], 16)
