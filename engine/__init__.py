"""The rules of the games. docs/engine.md says what is public."""

from engine.game import Game
from engine.games import GAMES, UnknownGame, load_game
from engine.log import replay
from engine.state import CHANCE, IllegalAction, Result, State
from engine.turn import Turn

__all__ = [
    "CHANCE",
    "GAMES",
    "Game",
    "IllegalAction",
    "Result",
    "State",
    "Turn",
    "UnknownGame",
    "load_game",
    "replay",
]
