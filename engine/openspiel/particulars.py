"""What we know of single games, where OpenSpiel's `GameType` does not say it."""

import re
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from engine.grid import cell_filled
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

_STONES = {".": None, "x": 0, "o": 1}
_CHESSMEN = {".": None} | dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))
_CHESS_SIDES = ("Black", "White")
_CHESSES = ("chess", "antichess", "crazyhouse", "dark_chess", "kriegspiel", "rbc")
_BACKGAMMON_NUMBER = re.compile(r"^\d+ - ")


def board(short: str, text: str) -> dict[str, Any]:
    """A view's `grid`, for the games whose text is nothing but that, and for chess."""
    if short in ("connect_four", "tic_tac_toe", "mnk"):
        return {"grid": [[_STONES[cell] for cell in row] for row in text.split()]}
    if short in ("chess", "antichess"):
        rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), text.split()[0]).split("/")
        grid = [[_CHESSMEN[cell] for cell in row] for row in rows]
        return {"grid": grid, "row_labels": "87654321", "column_labels": "abcdefgh"}
    return {}


def text(view: Mapping[str, Any]) -> str:
    """A view for a person."""
    if "text" in view:
        return str(view["text"])
    told: str = view.get("observation") or view.get("information_state", "")
    return told.replace("][", "]\n[")  # poker's parts, which would make one long line


def sides(short: str) -> str:
    """A sentence on who is who, where that would surprise."""
    return " The first seat has Black, and the second White." if short in _CHESSES else ""


def words(short: str, before: Mapping[str, Any], step: str, _after: object) -> str | None:
    seat = before.get("actor", CHANCE)
    if seat != CHANCE and short in _CHESSES:
        return f"{NAMES[seat]}, with {_CHESS_SIDES[seat]}: {step}."
    if seat != CHANCE and short == "backgammon":
        return f"{NAMES[seat]}, with {'xo'[seat]}: {_BACKGAMMON_NUMBER.sub('', step)}."
    return None


def preview(
    short: str, from_view: Callable[[Any, Random], State], view: Mapping[str, Any], action: str
) -> dict[str, Any] | None:
    """Backgammon spells one play with two numbers, for the two orders of its dice."""
    if short == "backgammon":
        return {"label": _BACKGAMMON_NUMBER.sub("", action)}
    return cell_filled(from_view, view, action)
