"""Finds a game's value model, and makes a whole one of the least that a game can give."""

import pkgutil
from collections.abc import Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import Any

from engine import CHANCE, Game, State
from engine.turn import View
from engine.value_model import Model, Step, after

WORLDS = 12  # guesses at the secrets, to judge from a view


class PlainModel(Model):
    """Made of an object with `name` and `values`."""

    seconds, gain = 0.02, 1.5

    def __init__(self, game: Game, given: Any) -> None:
        self.name, self._game, self._given = str(given.name), game, given

    def values(self, states: Sequence[State]) -> list[float]:
        unfinished = [state for state in states if not state.result]
        found = iter(self._given.values(unfinished) if unfinished else ())
        return [score_of(s.result.winner) if s.result else float(next(found)) for s in states]

    def lucks(self, steps: Sequence[Step]) -> list[float]:
        found = []
        for state, outcome in steps:
            odds = state.chances()
            values = dict(zip(odds, self.values([after(state, o) for o in odds]), strict=True))
            found.append(values[outcome] - sum(odds[o] * values[o] for o in odds))
        return found

    def outlooks(self, views: Sequence[View]) -> list[float]:
        return [fmean(self.values(self._worlds(view))) for view in views]

    def worths(self, view: View, actions: Sequence[str]) -> dict[str, float]:
        worlds = self._worlds(view)
        found = {a: fmean(self.values([after(world, a) for world in worlds])) for a in actions}
        return {a: 1 - value if worlds[0].actor else value for a, value in found.items()}

    def kind(self, view: View, action: str) -> str:
        return "play"

    def _worlds(self, view: View) -> list[State]:
        rng, count = Random(0), WORLDS if self._game.has_secrets else 1
        return [self._game.state_from_view(view, rng) for _ in range(count)]


@cache
def model_of(game: Game) -> Model | None:
    if game.value_model is None:
        return None
    given = pkgutil.resolve_name(game.value_model)
    return given if isinstance(given, Model) else PlainModel(game, given)


def chance_steps(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step[0].actor == CHANCE]


def score_of(winner: int | None) -> float:
    """Seat 0's score."""
    return 0.5 if winner is None else 1.0 - winner
