"""Vanguard positions, written as in the margin of a rule book."""

from random import Random

from engine import load_game
from engine.games.vanguard import ARMY, COLUMNS, LENGTHS

VANGUARD = load_game("vanguard")
RANKS = [rank for rank, count in ARMY.items() for _ in range(count)]
ARRIVED, DEAD = "arrived", "dead"


def set_up():
    """Both armies placed, each with its general in column 2 and its traitor in column 12."""
    state = VANGUARD.new_state()
    for _ in (0, 1):
        for column, rank in zip(COLUMNS, RANKS, strict=True):
            state.apply(f"place {column} {rank}")
    return state


def position(first=None, second=None, *, mover=0, others=0, **view):
    """The start of a turn. An army is {column: (rank, progress or ARRIVED or DEAD)}.

    The columns left out hold soldiers whose progress is `others`.
    """

    def army(listed):
        for column in COLUMNS:
            rank, at = (listed or {}).get(column, ("soldier", others))
            yield {
                "column": column,
                "rank": rank,
                "progress": {ARRIVED: LENGTHS[column], DEAD: 1}.get(at, at),
                "status": at if at in (ARRIVED, DEAD) else "marching",
                "revealed": at == DEAD,
                "turned": False,
            }

    start = set_up().view(0) | {"phase": "dice", "mover": mover}
    armies = {"mine": [*army(first)], "enemy": [*army(second)]}
    return VANGUARD.state_from_view(start | armies | view, Random(0))


def pieces(state, column):
    """{(owner, rank, progress or status)} for one column."""
    return {
        (seat, p["rank"], p["progress"] if p["status"] == "marching" else p["status"])
        for seat in (0, 1)
        for p in state.view(seat)["mine"]
        if p["column"] == column
    }


def markers(state):
    return {marker["column"]: marker["progress"] for marker in state.view(0)["markers"]}
