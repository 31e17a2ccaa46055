"""The rules of the games. docs/engine.md says what is public."""

from typing import TYPE_CHECKING

from engine.game import Game, UnknownGame
from engine.log import replay
from engine.registry import load_built_in, load_game, offered_names, open_game
from engine.simple import SimpleState, SimultaneousState, simple_game
from engine.state import CHANCE, IllegalAction, Result, State
from engine.turn import Turn

__all__ = [
    "CHANCE",
    "GAMES",
    "Game",
    "IllegalAction",
    "Result",
    "SimpleState",
    "SimultaneousState",
    "State",
    "Turn",
    "UnknownGame",
    "load_game",
    "open_game",
    "replay",
    "simple_game",
]

load_built_in()  # only now, since they import the names above

if TYPE_CHECKING:
    GAMES: tuple[str, ...]
else:

    def __getattr__(name: str) -> tuple[str, ...]:
        """`GAMES` is worked out when it is asked for, since a game's own file imports us."""
        if name == "GAMES":
            return offered_names()
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
