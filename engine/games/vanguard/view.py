"""What a seat sees, typed for editors. docs/vanguard.md explains each key."""

from typing import Literal, TypedDict

from engine.games.vanguard.pieces import Status

Phase = Literal["setup", "first", "dice", "advance", "decide", "over"]


class MarkerView(TypedDict):
    column: int
    progress: int
    gain: int


class PieceView(TypedDict):
    column: int
    rank: str | None
    progress: int
    status: Status
    revealed: bool
    turned: bool


class View(TypedDict):
    seat: int
    phase: Phase
    mover: int | None
    turn: int
    busts_in_a_row: int
    dice: list[int] | None
    markers: list[MarkerView]
    mine: list[PieceView]
    enemy: list[PieceView]
    enemy_hidden: dict[str, int]
