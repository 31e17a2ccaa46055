"""The board as a seat sees it, in a terminal."""

from engine.games.vanguard.facts import ARMY, COLUMNS, LENGTHS
from engine.games.vanguard.view import PieceView, View

_KEY = "> yours   < the enemy's   * a marker   ! a marker on a piece"


def text(view: View) -> str:
    """A line for each column. The seat's own army marches to the right."""
    lines = [f"{'':3}{'You':>22}  {'':^15}  The enemy"]
    for column in COLUMNS:
        mine, enemy = (
            [piece for piece in army if piece["column"] == column]
            for army in (view["mine"], view["enemy"])
        )
        lane = _lane(view, column, mine, enemy)
        lines.append(f"{column:3}{_named(mine):>22}  {lane:^15}  {_named(enemy)}".rstrip())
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
