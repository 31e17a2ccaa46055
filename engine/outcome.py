"""How each seat of a match finished. Whatever ranks, rates or lists matches reads them here."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from engine.game import Game

FAILINGS = {
    "illegal": "did not answer with a legal action",
    "timeout": "ran out of time",
    "crash": "crashed",
    "memory": "ran out of memory",
}
FORFEITS = tuple(FAILINGS)
RESIGNED = "resigned"

_Entry = TypeVar("_Entry")


class Finish(NamedTuple):
    place: int
    """From 1. Seats that tie share the best of their places, and forfeits come last."""
    score: float | None = None
    """None if the rules gave none. After a forfeit, the game's `worst_score`."""
    forfeit: str = ""
    """One of FORFEITS, RESIGNED, or empty."""
    counts: bool = True
    """False for a score that was made against a stand-in, or a rival's crash would be a gift."""


def finishes(game: Game, result: Mapping[str, Any]) -> list[Finish]:
    """For each seat, from the `result` of a finished log."""
    scores, gone = result.get("scores"), forfeits(game, result)
    merits = scores or [seat == result["winner"] for seat in range(game.seats)]
    stayed = [merit for seat, merit in enumerate(merits) if seat not in gone]
    counts = not (gone and game.ranked_by == "score")
    return [
        Finish(len(stayed) + 1, game.worst_score, gone[seat])
        if seat in gone
        else Finish(1 + sum(other > merit for other in stayed), scores and merit, "", counts)
        for seat, merit in enumerate(merits)
    ]


def forfeits(game: Game, result: Mapping[str, Any]) -> dict[int, str]:
    """The reason of each seat that failed or resigned."""
    if game.has_stand_ins:
        return {int(seat): reason for seat, reason in result.get("forfeits", {}).items()}
    if result["reason"] in (*FORFEITS, RESIGNED) and result["winner"] is not None:
        return {1 - result["winner"]: result["reason"]}
    return {}


def winner(seats: Sequence[Finish]) -> int | None:
    """The one seat on top, if there is one."""
    top = [seat for seat, finish in enumerate(seats) if finish.place == 1 and not finish.forfeit]
    return top[0] if len(top) == 1 else None


def points(one: Finish, other: Finish) -> float:
    """What `one` takes from `other`: 1 for a better place, and 0.5 for the same."""
    return 0.5 if one.place == other.place else float(one.place < other.place)


def seating(lineup: Sequence[_Entry], leg: int) -> list[_Entry]:
    """Who sits in each seat in one match of a seed, so that over all legs each has every seat."""
    return [lineup[(seat + leg) % len(lineup)] for seat in range(len(lineup))]
