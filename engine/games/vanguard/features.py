"""A view as numbers for a learner. docs/learning.md lists them.

Trained bots depend on each number and its place, so they are fixed within a rules version.
"""

from itertools import combinations

from .facts import ARMY, COLUMNS, LENGTHS, MARKERS, MAX_BUSTS, MAX_TURNS
from .odds import bust_chance
from .view import PieceView, View

_KNOWN_RANKS = {rank: [float(rank == other) for other in ARMY] for rank in ARMY}
_NO_PIECE = [0.0] * (len(ARMY) + 6)


def features(view: View) -> list[float]:
    """The turn as a whole, and then each column."""
    gains = {marker["column"]: marker["gain"] for marker in view["markers"]}
    hidden = sum(view["enemy_hidden"].values()) or 1
    hidden_ranks = [view["enemy_hidden"][rank] / hidden for rank in ARMY]
    rolled = {a + b for a, b in combinations(view["dice"] or (), 2)}
    mine, enemy = _by_column(view["mine"]), _by_column(view["enemy"])

    numbers = _turn(view)
    for column in COLUMNS:
        length, gain = LENGTHS[column], gains.get(column, 0)
        numbers += _side(mine[column], length, hidden_ranks)
        numbers += _side(enemy[column], length, hidden_ranks)
        numbers += (
            float(column in rolled),
            float(gain > 0),
            gain / length,
            float(gain > 0 and _would_duel(mine[column] + enemy[column], length, gain)),
        )
    return numbers


def _turn(view: View) -> list[float]:
    risk = bust_chance(view)
    at_stake = sum(marker["gain"] / LENGTHS[marker["column"]] for marker in view["markers"])
    return [
        *(float(view["phase"] == phase) for phase in ("setup", "advance", "decide")),
        float(view["mover"] == view["seat"]),
        len(view["markers"]) / MARKERS,
        risk,
        float(at_stake),
        risk * at_stake,
        view["turn"] / MAX_TURNS,
        view["busts_in_a_row"] / MAX_BUSTS,
    ]


def _by_column(army: list[PieceView]) -> dict[int, list[PieceView]]:
    columns: dict[int, list[PieceView]] = {column: [] for column in COLUMNS}
    for piece in army:
        columns[piece["column"]].append(piece)
    return columns


def _side(pieces: list[PieceView], length: int, hidden_ranks: list[float]) -> list[float]:
    """One army in one column: its piece, and the traitor that may follow it."""
    if not pieces:
        return _NO_PIECE
    piece, has_traitor = pieces[0], len(pieces) > 1
    return [
        *(_KNOWN_RANKS[piece["rank"]] if piece["rank"] else hidden_ranks),
        float(piece["status"] == "marching"),
        float(piece["status"] == "arrived"),
        float(piece["revealed"]),
        piece["progress"] / length,
        float(has_traitor),
        pieces[1]["progress"] / length if has_traitor else 0.0,
    ]


def _would_duel(pieces: list[PieceView], length: int, gain: int) -> bool:
    """Whether a stop would bring the column's two pieces onto one space."""
    are_foes = all(piece["status"] == "marching" and not piece["turned"] for piece in pieces)
    return are_foes and sum(piece["progress"] for piece in pieces) + gain == length + 1
