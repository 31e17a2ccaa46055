"""Tells a value model by its content, since its author may edit it and keep its name."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from random import Random

from bots.analyst.model import model_of
from engine import Game, State, apart
from engine.state import random_step
from engine.value_model import after

_POSITIONS = 200
_LONGEST_NAME = 40


def edition_of(game: Game) -> str | None:
    """The model's name and a digest, under which its figures are stored. None without a model.

    The digest is of its code, and of what it says of some fixed positions. That shows a change in
    whatever else it rests on, such as a file of weights.
    """
    return apart.call(game, edition_in_place) if game.value_model else None


@cache
def edition_in_place(game: Game) -> str | None:
    """For code that runs in the game's process already."""
    if game.value_model is None or (model := model_of(game)) is None:
        return None
    module = sys.modules[game.value_model.partition(":")[0]]
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    digest.update(repr([round(value, 4) for value in model.values(_positions(game))]).encode())
    return f"{model.name[:_LONGEST_NAME]} {digest.hexdigest()[:16]}"


def _positions(game: Game) -> list[State]:
    rng, states = Random(0), [game.new_state()]
    while len(states) < _POSITIONS:
        then = after(states[-1], random_step(states[-1], rng))
        states.append(game.new_state() if then.result else then)
    return states
