"""The board as a seat sees it, back again, and as text."""

from random import Random

from engine.games.vanguard.board import Board
from engine.games.vanguard.facts import ARMY, COLUMNS, LENGTHS
from engine.games.vanguard.pieces import Lane, Piece
from engine.games.vanguard.view import PieceView, View
from engine.state import Result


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


def draw(view: View, board: Board, result: Result | None) -> str:
    """One line a column, secrets shown. Seat 0 marches to the right and seat 1 to the left."""
    heading = f"Vanguard, turn {view['turn']}: {view['phase']}"
    if result:
        heading += f", {result}"
    elif view["mover"] is not None:
        heading += f", seat {view['mover']}"
    if view["dice"]:
        heading += ", dice " + " ".join(map(str, view["dice"]))
    markers = {marker["column"]: marker["progress"] for marker in view["markers"]}
    lines = [heading]
    for column, lane in board.lanes.items():
        length = LENGTHS[column]
        spaces = [" ", *"." * length, " "]  # with a gate at each end
        if column in markers:
            spaces[-1 - markers[column] if view["mover"] else markers[column]] = "*"
        for piece in lane:
            if piece.status == "marching":
                spaces[-1 - piece.progress if piece.owner else piece.progress] = "><"[piece.owner]
        pieces = ", ".join(map(_describe, lane))
        lines.append(f"{column:2} {''.join(spaces):^15} {pieces}".rstrip())
    return "\n".join(lines)


def _describe(piece: Piece) -> str:
    place = f"at {piece.progress}" if piece.status == "marching" else piece.status
    return f"seat {piece.owner} {'turned ' * piece.turned}{piece.rank} {place}"
