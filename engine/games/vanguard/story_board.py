"""The board that a story of Vanguard shows, and who is ahead on it."""

from collections.abc import Collection, Iterator
from math import tanh
from typing import NamedTuple

from .facts import LENGTHS, POWERS, RANKS
from .odds import bust_chance
from .view import View

# These weights best foretold the winner, among some hundred tried on matches of the house bots.
_WORTHS = POWERS | {"general": 8}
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
    hidden_worth: float  # of each piece whose rank is not known
    worth: float  # of all its pieces, where they stand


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
    totals, mover = [army.worth for army in board.armies], board.mover or 0
    for column, _, gain in board.markers:
        for piece in (board.pieces[f"{column}/0"], board.pieces[f"{column}/1"]):
            if piece.seat == mover and piece.status == "marching":
                marched = min(gain, LENGTHS[column] - piece.progress) / LENGTHS[column]
                worth = _worth(piece, board.armies[mover].hidden_worth)
                totals[mover] += worth * (1 - _AT_THE_GATE) * marched
    return tanh((totals[0] - totals[1]) / _CLEAR_LEAD)


def _army(seat: int, pieces: Collection[Piece]) -> Army:
    unrevealed = [*RANKS]
    for piece in pieces:
        if piece.rank and piece.revealed and piece.seat ^ piece.turned == seat:
            unrevealed.remove(piece.rank)
    hidden = round(sum(map(_WORTHS.__getitem__, unrevealed)) / max(1, len(unrevealed)), 2)
    living = [piece for piece in pieces if piece.seat == seat and piece.status != "dead"]
    arrived = [piece for piece in living if piece.status == "arrived"]
    powers = [1 if piece.turned else POWERS[piece.rank] for piece in arrived if piece.rank]
    worth = sum(
        _worth(piece, hidden)
        * (_AT_THE_GATE + (1 - _AT_THE_GATE) * piece.progress / LENGTHS[piece.column])
        for piece in living
    )
    points = sum(powers) if len(powers) == len(arrived) else None
    return Army(points, unrevealed, hidden, round(worth, 3))


def _worth(piece: Piece, if_hidden: float) -> float:
    return 1 if piece.turned else _WORTHS[piece.rank] if piece.rank else if_hidden
