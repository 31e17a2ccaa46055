"""The board that a story of Vanguard shows, and who is ahead on it."""

from collections.abc import Iterable, Iterator
from math import tanh
from typing import NamedTuple

from engine.games.vanguard.facts import ARMY, LENGTHS, POWERS
from engine.games.vanguard.odds import bust_chance
from engine.games.vanguard.view import View

# These weights best foretold the winner, among some hundred tried on matches of the house bots.
_GENERAL_WORTH = 8
_AT_THE_GATE = 0.7  # the share of its worth that a piece has before it marches
_CLEAR_LEAD = 4


class Piece(NamedTuple):
    seat: int
    column: int
    rank: str | None
    progress: int
    status: str
    revealed: bool
    turned: bool


class Marker(NamedTuple):
    column: int
    progress: int
    gain: int


class Army(NamedTuple):
    """`points` is None while an arrived piece is hidden. Ranks are listed strongest first."""

    points: int | None
    unrevealed: list[str]
    hidden_worth: float


class Board(NamedTuple):
    """`pieces` are keyed by their column and first owner, which never change."""

    phase: str
    mover: int | None
    turn: int
    dice: list[int] | None
    markers: list[Marker]
    risk: float
    pieces: dict[str, Piece]
    armies: list[Army]


def board(views: Iterator[View], before: Board | None) -> Board:
    view = next(views)
    if before and before.turn == view["turn"] and before.phase != "setup":
        pieces, armies = before.pieces, before.armies  # only the end of a turn moves pieces
    else:
        sides = {view["seat"]: view["mine"], 1 - view["seat"]: view["enemy"]}
        sides |= {other["seat"]: other["mine"] for other in views}
        pieces = {
            f"{piece['column']}/{seat ^ piece['turned']}": Piece(seat, **piece)
            for seat in (0, 1)
            for piece in sides[seat]
        }
        armies = [_army(seat, pieces.values()) for seat in (0, 1)]
    markers = [Marker(**marker) for marker in view["markers"]]
    turn = view["phase"], view["mover"], view["turn"], view["dice"]
    return Board(*turn, markers, bust_chance(view), pieces, armies)


def lead(board: Board) -> float:
    """Markers count as if the mover stopped now, so that a bust shows as a fall."""
    if board.phase == "setup":
        return 0
    gains = {(board.mover, marker.column): marker.gain for marker in board.markers}
    totals = [0.0, 0.0]
    for seat, column, rank, progress, status, _, turned in board.pieces.values():
        if status != "dead":
            marched = min(1, (progress + gains.get((seat, column), 0)) / LENGTHS[column])
            worth = _worth(rank, turned) if rank else board.armies[seat].hidden_worth
            totals[seat] += worth * (_AT_THE_GATE + (1 - _AT_THE_GATE) * marched)
    return tanh((totals[0] - totals[1]) / _CLEAR_LEAD)


def _army(seat: int, pieces: Iterable[Piece]) -> Army:
    unrevealed = [rank for rank, count in ARMY.items() for _ in range(count)]
    arrived = []
    for piece in pieces:
        if piece.rank and piece.revealed and piece.seat ^ piece.turned == seat:
            unrevealed.remove(piece.rank)
        if piece.seat == seat and piece.status == "arrived":
            arrived.append(piece)
    powers = [_power(piece.rank, piece.turned) for piece in arrived if piece.rank]
    mean = sum(_worth(rank, False) for rank in unrevealed) / max(1, len(unrevealed))
    return Army(sum(powers) if len(powers) == len(arrived) else None, unrevealed, round(mean, 2))


def _power(rank: str, turned: bool) -> int:
    return 1 if turned else POWERS[rank]


def _worth(rank: str, turned: bool) -> int:
    return _GENERAL_WORTH if rank == "general" else _power(rank, turned)
