"""A game without secrets, from its rules alone. docs/adding-a-game.md is the guide."""

import inspect
import marshal
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import partial
from random import Random
from typing import Any, ClassVar, Self

from engine.dice import fair_opening, weighted_outcome
from engine.game import Game, title_from
from engine.grid import cell_filled, grid_lines
from engine.plain_data import not_plain
from engine.state import (
    CHANCE,
    LIMIT_REASON,
    USUAL_REASONS,
    Result,
    State,
    check_seat,
    drawn_at_limit,
)

_NOT_ATTRIBUTES = ("seat", "actor", "result")  # the keys that a view adds


class SimpleState(State):
    """Write `__init__`, `legal_actions` and `play`, and `outcomes` if the game has chance.

    Keep all of the position in attributes that are plain data: numbers, text, True, False, None,
    lists, and dicts with text for keys. Those attributes are the view. `actor` starts as 0.
    """

    max_steps: ClassVar[int] = 2000
    """After so many steps the match is drawn, so that it ends whatever the bots do."""
    reasons: ClassVar[Mapping[str, str]] = USUAL_REASONS
    """Each reason that `end` may be given, in plain words."""

    steps_played: int

    def __new__(cls, *_arguments: object, **_options: object) -> Self:
        """Set here, so that a game's `__init__` need not call ours."""
        state = super().__new__(cls)
        state.actor, state.result, state.steps_played = 0, None, 0
        return state

    @abstractmethod
    def legal_actions(self) -> Iterable[str]:
        """What the seat `self.actor` may do now, always in the same order."""

    def outcomes(self) -> Iterable[str] | Mapping[str, float]:
        """When `self.actor` is CHANCE: the equally likely outcomes, or `{outcome: weight}`."""
        raise NotImplementedError("A game that sets self.actor = CHANCE must define outcomes().")

    @abstractmethod
    def play(self, step: str) -> None:
        """Carry out an action or outcome that is known to be legal. Set `actor`, or call `end`."""

    def end(self, winner: int | None, reason: str = "") -> None:
        """End the match with a win for that seat, or with a draw for None."""
        reason = reason or ("draw" if winner is None else "win")
        if winner is not None and (type(winner) is not int or winner not in (0, 1)):
            raise ValueError(f"end() takes the winner's seat, 0 or 1, or None, not {winner!r}.")
        if reason not in self.reasons:
            raise ValueError(f"end() takes one of the reasons {[*self.reasons]}, not {reason!r}.")
        self.result = Result(winner, reason)

    def actions(self) -> list[str]:
        return _in_order(self.legal_actions()) if self.actor in (0, 1) else []

    def chances(self) -> dict[str, float]:
        weights = self._weights()
        total = sum(weights.values())
        return {step: weight / total for step, weight in weights.items()}

    def outcome(self, number: int) -> str:
        if self.actor != CHANCE:
            raise self._no_chance()
        return weighted_outcome(self._weights(), number)

    def apply(self, step: str) -> None:
        if not isinstance(step, str) or step not in (self.actions() or self._weights()):
            raise self.illegal(step)
        self.play(step)
        self.steps_played += 1
        if self.result is None and self.steps_played >= self.max_steps:
            self.result = drawn_at_limit(self.max_steps)
        if self.result:
            self.actor = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor, twin.result, twin.__dict__ = self.actor, self.result, _copied(vars(self))
        return twin

    def seen_by(self, seat: int, step: str) -> str:
        return step

    def view(self, seat: int) -> dict[str, Any]:
        check_seat(seat)
        end = self.result
        result = end and {"winner": end.winner, "reason": end.reason, "detail": end.detail}
        return _copied(vars(self)) | {"seat": seat, "actor": self.actor, "result": result}

    @classmethod
    def from_view(cls, view: Mapping[str, Any], _rng: Random) -> Self:
        state = object.__new__(cls)
        state.actor, state.result = view["actor"], view["result"] and Result(**view["result"])
        state.__dict__ = _copied({key: view[key] for key in view if key not in _NOT_ATTRIBUTES})
        return state

    def __str__(self) -> str:
        """The grid if there is one, and a line for each other attribute."""
        hidden = ("grid", "steps_played")
        shown = [(name, value) for name, value in vars(self).items() if name not in hidden]
        lines = (f"{name.replace('_', ' ')}: {value}" for name, value in shown)
        return "\n".join([*grid_lines(vars(self).get("grid")), *lines])

    def _weights(self) -> dict[str, float]:
        if self.actor != CHANCE:
            return {}
        outcomes = self.outcomes()
        if isinstance(outcomes, Mapping):
            return {step: weight for step, weight in outcomes.items() if weight > 0}
        weights: dict[str, float] = {}
        for step in _in_order(outcomes):
            weights[step] = weights.get(step, 0) + 1
        return weights


def simple_game(state: type[SimpleState], *, name: str, **parts: Any) -> Game:
    """The game that a SimpleState plays. `parts` are any others of a `Game`, such as `rules`."""
    start = state()
    if taken := [key for key in vars(start) if key == "seat" or hasattr(SimpleState, key)]:
        raise ValueError(f"self.{taken[0]} is a name that SimpleState uses. Choose another.")
    about = inspect.cleandoc(state.__doc__ or inspect.getdoc(inspect.getmodule(state)) or "")
    has_chance = state.outcomes is not SimpleState.outcomes
    if not has_chance and "opening" not in parts:
        parts["opening"] = fair_opening(state)
    usual: dict[str, Any] = {
        "rules": 1,
        "title": title_from(name),
        "summary": " ".join(about.partition("\n\n")[0].split()) or "A game for two.",
        "reasons": {**state.reasons, **LIMIT_REASON},
        "all_actions": (),
        "has_chance": has_chance,
        "has_secrets": False,
        "preview": partial(cell_filled, state.from_view),
        "rules_page": about,
    }
    return Game(name, new_state=state, state_from_view=state.from_view, **usual | parts)


def _in_order(steps: Iterable[str]) -> list[str]:
    """A set's order differs from one process to the next, and seeded choices go by order."""
    if steps is None or isinstance(steps, str):
        raise TypeError(f"legal_actions() and outcomes() must return a list, not {steps!r}.")
    return sorted(steps) if isinstance(steps, set | frozenset) else list(steps)


def _copied(attributes: dict[str, Any]) -> dict[str, Any]:
    """A deep copy, many times quicker than `copy.deepcopy`."""
    try:
        copied: dict[str, Any] = marshal.loads(marshal.dumps(attributes))
    except ValueError:
        raise TypeError(not_plain(attributes, "self.{}")) from None
    return copied
