"""What the matches of one seed say about their bots. Standard library only."""

import hashlib
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from engine.log import Log, course
from engine.outcome import FORFEITS, RESIGNED, Finish, points


class PairResult(NamedTuple):
    """How one bot did against another on one seed, scaled to two matches."""

    points: float  # from 0 to 2: a win is 1 and a draw is a half
    luck: float | None = None  # the points that chance gave it, if that was measured
    repeats: float = 0  # how many of the two were, step for step, an earlier match again


class Seed(NamedTuple):
    """One seed, played once for each seat."""

    lineup: Sequence[int]
    legs: Sequence[Sequence[Finish]]  # for each match, the finish of each of the lineup
    luck: float | None = None  # that of the first of the lineup, in a game of two seats
    repeats: int = 0  # how many of the matches were an earlier one again

    def result(self) -> PairResult:
        """By place: the first of the lineup against the second."""
        scale = 2 / len(self.legs)
        won = sum(points(leg[0], leg[1]) for leg in self.legs)
        return PairResult(scale * won, self.luck and scale * self.luck, scale * self.repeats)

    def score(self, at: int = 0) -> float | None:
        """By score: the mean for one of the lineup. None if none of its scores counts."""
        finishes = (leg[at] for leg in self.legs)
        scores = [each.score for each in finishes if each.counts and each.score is not None]
        return fmean(scores) if scores else None


def digest(log: Log, seats: Sequence[int] = ()) -> int | None:
    """A number that is equal for matches with the same steps, rules and bots in their seats.

    A forfeit has none and so is never a repeat: a bot that always crashes must be found weak.
    So must one that always resigns.
    """
    if log["result"]["reason"] in (*FORFEITS, RESIGNED) or "forfeits" in log["result"]:
        return None
    whole = f"{course(log)} {log['rules']} {list(seats)}"
    return int.from_bytes(hashlib.sha256(whole.encode()).digest()[:8], signed=True)
