"""A view's `grid`: the board as a list of rows, which the plain drawing shows."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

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


def cell_filled(
    state_from_view: Callable[[Any, Random], State], view: Mapping[str, Any], action: str
) -> dict[str, Any] | None:
    """The one empty cell that an action fills, if there is one: a person can then click on it."""
    if not view.get("grid"):
        return None
    state = state_from_view(view, Random(0))
    state.apply(action)
    rows = zip(view["grid"], state.view(view["seat"])["grid"], strict=False)
    filled = [
        [row, column]
        for row, (before, after) in enumerate(rows)
        for column, (was, now) in enumerate(zip(before, after, strict=False))
        if was in _EMPTY and now not in _EMPTY
    ]
    return {"cell": filled[0]} if len(filled) == 1 else None
