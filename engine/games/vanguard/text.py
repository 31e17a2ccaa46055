"""The board as text: as a seat sees it, or with its secrets."""

from engine.state import Result

from .board import Board
from .facts import ARMY, COLUMNS, LENGTHS
from .pieces import Piece
from .view import PieceView, View

_KEY = "> yours   < the enemy's   * a marker   ! a marker on a piece"


def text(view: View) -> str:
    """A line for each column. The seat's own army marches to the right."""
    rows = [("", "You", "", "The enemy")]
    for column in COLUMNS:
        mine, enemy = (
            [piece for piece in army if piece["column"] == column]
            for army in (view["mine"], view["enemy"])
        )
        rows.append((str(column), _named(mine), _lane(view, column, mine, enemy), _named(enemy)))
    width = max(21, *(len(row[1]) for row in rows))
    lines = [
        f"{number:>3} {own:>{width}}  {lane:^15}  {other}".rstrip()
        for number, own, lane, other in rows
    ]
    hidden = [f"{rank} {view['enemy_hidden'][rank]}" for rank in ARMY if view["enemy_hidden"][rank]]
    lines += [f"{'':3}{_KEY}", f"{'':3}Still hidden: {', '.join(hidden) or 'nobody'}"]
    return "\n".join(lines)


def _lane(view: View, column: int, mine: list[PieceView], enemy: list[PieceView]) -> str:
    spaces = [" ", *"." * LENGTHS[column], " "]  # with a gate at each end
    for piece in mine:
        if piece["status"] == "marching":
            spaces[piece["progress"]] = ">"
    for piece in enemy:
        if piece["status"] == "marching":
            spaces[-1 - piece["progress"]] = "<"
    for marker in view["markers"]:
        if marker["column"] == column:
            at = marker["progress"] if view["mover"] == view["seat"] else -1 - marker["progress"]
            spaces[at] = "*" if spaces[at] == "." else "!"
    return "".join(spaces)


def _named(pieces: list[PieceView]) -> str:
    names = (
        (piece["rank"] or "?") + ("" if piece["status"] == "marching" else f" ({piece['status']})")
        for piece in pieces
    )
    return ", ".join(names)


def with_secrets(view: View, board: Board, result: Result | None) -> str:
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
