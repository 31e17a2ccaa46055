"""What a seat sees of the board, and back again. vanguard.md explains each key."""

from random import Random
from typing import Literal, TypedDict

from .board import Board
from .facts import ARMY, COLUMNS
from .pieces import Lane, Piece, Status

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


def pieces_seen(
    board: Board, seat: int, *, over: bool
) -> tuple[list[PieceView], list[PieceView], dict[str, int]]:
    """The seat's pieces, the enemy's, and a count of the enemy's ranks that have not duelled."""
    mine: list[PieceView] = []
    enemy: list[PieceView] = []
    hidden = ARMY.copy()
    for column, lane in board.lanes.items():
        for owner, rank, progress, status, revealed, turned in lane:
            own = owner == seat
            if revealed and own == turned:  # it began in the enemy's army
                hidden[rank] -= 1
            (mine if own else enemy).append(
                {
                    "column": column,
                    "rank": rank if own or revealed or over else None,
                    "progress": progress,
                    "status": status,
                    "revealed": revealed,
                    "turned": turned,
                }
            )
    return mine, enemy, hidden


def board_from_view(view: View, rng: Random) -> Board:
    """A board that looks like the view, with the hidden ranks shuffled over the hidden pieces."""
    hidden = [rank for rank in ARMY for _ in range(view["enemy_hidden"][rank])]
    rng.shuffle(hidden)
    armies = (view["enemy"], view["mine"]) if view["seat"] else (view["mine"], view["enemy"])
    lanes: dict[int, Lane] = dict.fromkeys(COLUMNS, ())
    for owner, army in enumerate(armies):
        for seen in army:
            rank = seen["rank"] or hidden.pop()
            lanes[seen["column"]] += (
                Piece(
                    owner, rank, seen["progress"], seen["status"], seen["revealed"], seen["turned"]
                ),
            )
    return Board.of(lanes)
