"""What we know of single games, where OpenSpiel's `GameType` does not say it."""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from engine.grid import cells_changed
from engine.state import CHANCE, State
from engine.telling import NAMES

OPEN_ACTIONS = frozenset(
    {
        *("bargaining", "coin_game", "kuhn_poker", "leduc_poker", "liars_dice"),
        *("repeated_leduc_poker", "tiny_bridge_2p", "tiny_bridge_4p", "tiny_hanabi"),
        *("universal_poker", "oh_hell", "spades", "bridge"),
    }
)
"""Games whose secrets are all dealt by chance, and in which each seat is told every action."""

SECRET_TRIES = frozenset({"dark_hex", "dark_hex_ir", "phantom_go", "phantom_ttt", "phantom_ttt_ir"})
"""Games in which a seat tries again after a move that failed, and the other is not told of it."""

GRADED_FROM_MINUS_ONE_TO_ONE = frozenset({"skat"})
"""In any other game with those bounds, a return is a win, a draw or a loss."""

CLONES_CRASH = frozenset({"morpion_solitaire"})
"""A step on a `clone()` of their states ends the process."""

_STONES = {".": None, "-": None, "x": 0, "o": 1}
_CHESSMEN = {".": None} | dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
_KINGS = ("♔", "♚")
_CHESS_SIDES = ("Black", "White")
_CHESSES = ("chess", "antichess", "crazyhouse", "dark_chess", "kriegspiel", "rbc")
_BACKGAMMON_EDGE = "+------|------+"
_BACKGAMMON_NUMBER = re.compile(r"^\d+ - ")


def board(short: str, text: str) -> dict[str, Any]:
    """A view's `grid`, for the games whose text is nothing but that, and for chess."""
    if short in ("connect_four", "tic_tac_toe", "mnk"):
        return {"grid": [[_STONES[cell] for cell in row] for row in text.split()]}
    if short in ("chess", "antichess"):
        rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), text.split()[0]).split("/")
        grid = [[_CHESSMEN[cell] for cell in row] for row in rows]
        return {"grid": grid, "row_labels": "87654321", "column_labels": "abcdefgh", "top_seat": 0}
    if short == "othello":
        rows = re.findall(r"(?m)^\d ([-xo ]+) \d", text)
        discs = [[_STONES[cell] for cell in row.split()] for row in rows]
        return {"grid": discs, "row_labels": "12345678", "column_labels": "abcdefgh"}
    return {}


def text(view: Mapping[str, Any]) -> str:
    """A view for a person."""
    if view.get("text", "").startswith(_BACKGAMMON_EDGE):
        return _backgammon(view["text"], view["seat"])
    if "text" in view:
        return str(view["text"])
    told: str = view.get("observation") or view.get("information_state", "")
    return told.replace("][", "]\n[")  # poker's parts, which would make one long line


def _backgammon(printed: str, seat: int) -> str:
    """With the points numbered as that seat's moves name them."""

    def spaced(cells: Sequence[object]) -> str:
        return "".join(f"{cell:>3}" for cell in cells)

    def numbers(places: range) -> str:
        points = [place + 1 if seat else 24 - place for place in places]
        return spaced([*points[:6], "", *points[6:]])

    _, rows, rest = printed.split(_BACKGAMMON_EDGE)
    said = dict(re.findall(r"(Dice|Bar|X|O): *([\w ]*)", rest))
    bar = said["Bar"].strip() or "empty"
    return "\n".join(
        [
            f"{NAMES[seat]} has {'xo'[seat]}, and moves to 1",
            numbers(range(12, 24)),
            *(spaced(row[1:-1]) for row in rows.strip().splitlines()),
            numbers(range(11, -1, -1)),
            f"Dice: {' '.join(re.findall('[1-6]', said['Dice'])) or 'none'}   Bar: {bar}",
            f"Borne off: x {said['X']}   o {said['O']}",
        ]
    )


def sides(short: str) -> str:
    """A sentence on who is who, where that would surprise."""
    return " The first seat has Black, and the second White." if short in _CHESSES else ""


def words(short: str, before: Mapping[str, Any], step: str, _after: object) -> str | None:
    seat = before.get("actor", CHANCE)
    if seat != CHANCE and short in _CHESSES:
        return f"{NAMES[seat]}, with {_CHESS_SIDES[seat]}: {step}."
    if seat == CHANCE and short == "backgammon" and (roll := re.search(r"roll: (\d)(\d)", step)):
        return f"The dice show {roll[1]} and {roll[2]}."
    if seat != CHANCE and short == "backgammon":
        return f"{NAMES[seat]}, with {'xo'[seat]}: {_BACKGAMMON_NUMBER.sub('', step)}."
    return None


def preview(
    short: str, from_view: Callable[[Any, Random], State], view: Mapping[str, Any], action: str
) -> dict[str, Any] | None:
    """Backgammon spells one play with two numbers, for the two orders of its dice."""
    if short == "backgammon":
        return {"label": _BACKGAMMON_NUMBER.sub("", action)}
    return cells_changed(from_view, view, action, _KINGS if short in _CHESSES else ())
