"""A view's `grid`: the board as a list of rows, which the plain drawing shows."""

from collections.abc import Callable, Collection, Mapping
from random import Random
from typing import Any, NamedTuple

from engine.state import State

_EMPTY = (None, "", " ", ".")


def grid_lines(grid: Any, seats: int) -> list[str]:
    """The rows as text. A seat's pieces show as its number, or as x and o where there are two."""
    rows = [[_sign(cell, seats) for cell in row] for row in grid or ()]
    width = max((len(sign) for row in rows for sign in row), default=0)
    return [" ".join(sign.rjust(width) for sign in row) for row in rows]


def _sign(cell: object, seats: int) -> str:
    if cell in _EMPTY:
        return "."
    return "xo"[cell] if seats == 2 and type(cell) is int and cell in (0, 1) else str(cell)


def cells_changed(
    state_from_view: Callable[[Any, Random], State],
    view: Mapping[str, Any],
    action: str,
    leaders: Collection[str] = (),
) -> dict[str, Any] | None:
    """Where a person can tap for an action: the `cell` that it fills, and any that it moves `from`.

    Where two pieces move, as in castling, it is the move of the one among the `leaders`.
    """
    if not view.get("grid"):
        return None
    state = state_from_view(view, Random(0))
    state.apply(action)
    rows = zip(view["grid"], state.view(view["seat"])["grid"], strict=False)
    changes = [
        _Change([row, column], was, now)
        for row, (before, after) in enumerate(rows)
        for column, (was, now) in enumerate(zip(before, after, strict=False))
        if was != now
    ]
    left = [each for each in changes if each.was not in _EMPTY and each.now in _EMPTY]
    reached = [each for each in changes if each.now not in _EMPTY]
    if len(reached) > 1:
        led = [each for each in reached if each.now in leaders]
        reached = led or [each for each in reached if each.was in _EMPTY]
    if len(reached) != 1:
        return None
    # Any other was captured, unless it is the only one and was promoted on its way.
    moved = [each for each in left if each.was == reached[0].now]
    left = moved or (left if leaders else [])
    return {"cell": reached[0].cell} | ({"from": left[0].cell} if len(left) == 1 else {})


class _Change(NamedTuple):
    cell: list[int]
    was: object
    now: object
