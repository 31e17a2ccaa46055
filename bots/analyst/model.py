"""What the analyst asks of a game's value model."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import Any

from engine import CHANCE, Game, State

View = Mapping[str, Any]
Step = tuple[State, str]  # a step, after the state in which it was taken

WORLDS = 12  # guesses at the secrets, to judge from a view


class Model(ABC):
    """Chances are seat 0's, with a draw as half a win, and are asked only before a match's end."""

    name: str
    seconds: float
    """About how long finding a match's luck takes."""
    gain: float
    """About how many plain matches of even bots are worth one with its luck taken out."""
    kinds: Mapping[str, str]
    """A title for each kind of decision."""

    @abstractmethod
    def values(self, states: Sequence[State]) -> list[float]:
        """The chance in each state, with every secret known."""

    @abstractmethod
    def lucks(self, steps: Sequence[Step]) -> list[float]:
        """The luck of each of one match's chance steps.

        Whatever came before a step, its luck must average exactly 0 over its outcomes.
        """

    @abstractmethod
    def outlooks(self, views: Sequence[View]) -> list[float]:
        """The chance in each of one seat's views."""

    @abstractmethod
    def worths(self, view: View, actions: Sequence[str]) -> dict[str, float]:
        """The acting seat's own chance after each action, from its view."""

    @abstractmethod
    def kind(self, view: View, action: str) -> str:
        """Which of `kinds` this decision is."""


class PlainModel(Model):
    """All of that from the least that a game can give: an object with `name` and `values`."""

    seconds, gain = 0.02, 1.5
    kinds = {"play": "Every decision"}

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


def after(state: State, step: str) -> State:
    state = state.copy()
    state.apply(step)
    return state


def score_of(winner: int | None) -> float:
    """Seat 0's score."""
    return 0.5 if winner is None else 1.0 - winner
