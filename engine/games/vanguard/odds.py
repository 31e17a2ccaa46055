"""Exact odds, from counting the 1,296 throws of four dice."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from .facts import COLUMNS, LENGTHS, MARKERS, ROLLS, THROWS


def advance_chance(columns: Iterable[int]) -> float:
    """The chance that a roll can advance at least one of these columns."""
    return _ways(frozenset(columns)) / len(THROWS)


def bust_chance(view: Mapping[str, Any]) -> float:
    """The chance that the mover busts if it rolls now, with its markers where they stand."""
    markers = {marker["column"]: marker["progress"] for marker in view["markers"]}
    columns = set(markers)
    if len(markers) < MARKERS:
        if view["phase"] in ("setup", "first"):
            return 0.0
        army = view["mine"] if view["mover"] == view["seat"] else view["enemy"]
        columns = {piece["column"] for piece in army if piece["status"] == "marching"}
    columns -= {column for column, progress in markers.items() if progress == LENGTHS[column]}
    return (len(THROWS) - _ways(frozenset(columns))) / len(THROWS)


@cache
def _ways(columns: frozenset[int]) -> int:
    if strangers := columns.difference(COLUMNS):
        raise ValueError(f"The columns are 2 to 12, not {min(map(repr, strangers))}.")
    return sum(roll.ways for roll in ROLLS.values() if not roll.columns.isdisjoint(columns))
