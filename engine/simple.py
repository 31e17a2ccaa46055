"""A game from its rules alone. docs/game-reference.md describes it.

A game's attributes and methods may have any names, so these classes must never take a new one.
"""

import inspect
import marshal
import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import partial, wraps
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from engine.dice import fair_opening, weighted_outcome
from engine.game import Game, cannot_sample, ranking_of, title_from
from engine.grid import cells_changed, grid_lines
from engine.plain_data import not_plain
from engine.secrecy import views_rebuild
from engine.state import (
    CHANCE,
    LIMIT_REASON,
    USUAL_REASONS,
    Accepts,
    AtOnce,
    IllegalAction,
    Result,
    State,
    check_seat,
    drawn_at_limit,
    is_accepted,
    plain_scores,
    top_seat,
)

_NOT_ATTRIBUTES = ("seat", "actor", "result")  # the keys that a view adds
_FOR_SO_MANY = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_NOT_GIVEN: Any = object()

ONLY_ATTRIBUTES = (
    "Keep the whole position in attributes that __init__ makes anew, and none in the class or in "
    "a global."
)
NO_RANDOM = "Use no `random` and no clock in the rules: set actor to CHANCE instead."


class Shape(NamedTuple):
    """What a state needs to know of its game."""

    seats: int = 2
    by_score: bool = False
    accepts: Accepts | None = None


class PlainState(State):
    """A position that is kept in attributes of plain data.

    That is numbers, text, True, False, None, lists, and dicts with text for keys. Those attributes
    are the view. To keep a secret, override `view` and `seen_by`.
    """

    __shape__: ClassVar[Shape] = Shape()
    max_steps: ClassVar[int] = 2000
    """After so many steps the match is stopped, so that it ends whatever the bots do."""
    reasons: ClassVar[Mapping[str, str]] = USUAL_REASONS
    """Each reason that `end` may be given, in plain words."""

    steps_played: int

    def __new__(cls, *_arguments: object, **_options: object) -> Self:
        """Set here, so that a game's `__init__` need not call ours."""
        state = super().__new__(cls)
        state.actor, state.result, state.steps_played = 0, None, 0
        return state

    def __init_subclass__(cls, **options: Any) -> None:
        """A game's own `view` may hand out the state's lists, which nobody else must get."""
        super().__init_subclass__(**options)
        if "view" in vars(cls) and cls.__module__ != __name__:
            cls.view = _copying(cls.view)  # type: ignore[method-assign]

    def outcomes(self) -> Iterable[str] | Mapping[str, float]:
        """When `self.actor` is CHANCE: the equally likely outcomes, or `{outcome: weight}`."""
        raise NotImplementedError("A game that sets self.actor = CHANCE must define outcomes().")

    def end(
        self,
        winner: int | None = _NOT_GIVEN,
        reason: str = "",
        *,
        scores: Iterable[float] | None = None,
    ) -> None:
        """End the match with a win for a seat, a draw for None, or a score for each seat."""
        seats, by_score, _ = self.__shape__
        if scores is not None:
            scores = plain_scores(scores)
            if len(scores) != seats:
                raise ValueError(f"end() needs {seats} scores, one for each seat: {[*scores]}.")
            if winner not in (_NOT_GIVEN, top_seat(scores)):
                raise ValueError("The scores decide who wins, so give end() no winner with them.")
            winner = top_seat(scores)
        elif by_score:
            raise ValueError("This game is ranked by score, so end it with end(scores=[...]).")
        elif winner is _NOT_GIVEN:
            raise ValueError("end() needs the winner's seat, None for a draw, or scores=[...].")
        elif winner is not None and (type(winner) is not int or winner not in range(seats)):
            raise ValueError(
                f"end() takes the winner's seat, from 0 to {seats - 1}, or None, not {winner!r}."
            )
        reason = reason or ("draw" if winner is None else "win")
        if reason not in self.reasons:
            raise ValueError(f"end() takes one of the reasons {[*self.reasons]}, not {reason!r}.")
        self.result = Result(winner, reason, scores=scores)

    def chances(self) -> dict[str, float]:
        weights = self._weights()
        total = sum(weights.values())
        return {step: weight / total for step, weight in weights.items()}

    def outcome(self, number: int) -> str:
        if self.actor != CHANCE:
            raise self._no_chance()
        return weighted_outcome(self._weights(), number)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor, twin.result, twin.__dict__ = self.actor, self.result, _copied(vars(self))
        return twin

    def seen_by(self, seat: int, step: str) -> str:
        return step

    def view(self, seat: int) -> dict[str, Any]:
        check_seat(seat, self.__shape__.seats)
        end = self.result
        result: Any = end and {"winner": end.winner, "reason": end.reason, "detail": end.detail}
        if end and end.scores:
            result["scores"] = [*end.scores]
        return _copied(vars(self)) | {"seat": seat, "actor": self.actor, "result": result}

    @classmethod
    def from_view(cls, view: Mapping[str, Any], _rng: Random) -> Self:
        state = object.__new__(cls)
        state.actor, state.result = view["actor"], view["result"] and Result(**view["result"])
        state.__dict__ = _copied({key: view[key] for key in view if key not in _NOT_ATTRIBUTES})
        return state

    def __str__(self) -> str:
        """The grid if there is one, and a line for each other attribute."""
        hidden = ("grid", "row_labels", "column_labels", "steps_played")
        shown = [(name, value) for name, value in vars(self).items() if name not in hidden]
        lines = (f"{name.replace('_', ' ')}: {value}" for name, value in shown)
        return "\n".join([*grid_lines(vars(self).get("grid"), self.__shape__.seats), *lines])

    def _weights(self) -> dict[str, float]:
        if self.actor != CHANCE:
            return {}
        outcomes = self.outcomes()
        if isinstance(outcomes, Mapping):
            return {step: weight for step, weight in outcomes.items() if weight > 0}
        weights: dict[str, float] = {}
        for step in _in_order(outcomes, "outcomes"):
            weights[step] = weights.get(step, 0) + 1
        return weights


class SimpleState(PlainState):
    """A game whose seats take turns. `actor` starts as 0.

    Write `__init__`, `legal_actions` and `play`, and `outcomes` if the game has chance.
    """

    @abstractmethod
    def legal_actions(self) -> Iterable[str]:
        """What the seat `self.actor` may do now, always in the same order."""

    @abstractmethod
    def play(self, step: str) -> None:
        """Carry out an action or outcome that is known to be legal. Set `actor`, or call `end`."""

    def actions(self) -> list[str]:
        return _in_order(self.legal_actions()) if self.actor in range(self.__shape__.seats) else []

    def apply(self, step: str) -> None:
        _check_legal(self, step)
        self.play(step)
        _count_steps(self, 1)


class SimultaneousState(PlainState, AtOnce):
    """A game whose seats move at once, round after round.

    Write `__init__`, `legal_actions` and `play`, and `outcomes` if the game has chance.
    """

    # Apart from the game's attributes, so that no view shows what has been chosen in this round.
    __slots__ = ("__chance_anew", "__chosen", "__first", "__is_chance", "__offers")
    __chosen: dict[int, str]
    __offers: dict[int, list[str]] | None

    def __new__(cls, *_arguments: object, **_options: object) -> Self:
        state = super().__new__(cls)
        state.__begin_round()
        return state

    @abstractmethod
    def legal_actions(self, seat: int) -> Iterable[str]:
        """What a seat may do in this round, always in the same order. Nothing, to sit it out."""

    @abstractmethod
    def play(self, actions: dict[int, str]) -> None:
        """Carry out `{seat: action}` or `{CHANCE: outcome}`.

        The seats move next, unless this calls `end` or sets `actor` to CHANCE anew.
        """

    @property
    def actor(self) -> int | None:
        if self.result:
            return None
        return CHANCE if self.__is_chance else next(iter(self.still_to_move()), 0)

    @actor.setter
    def actor(self, actor: int | None) -> None:
        self.__is_chance = self.__chance_anew = actor == CHANCE

    def still_to_move(self) -> dict[int, list[str]]:
        offers = self.__round()
        return {seat: offers[seat][:] for seat in offers if seat not in self.__chosen}

    def actions(self) -> list[str]:
        return next(iter(self.still_to_move().values()), [])

    def apply(self, step: str) -> None:
        _check_legal(self, step)
        actor = self.actor
        assert actor is not None
        chosen = self.__chosen | {actor: step}
        if len(chosen) < len(self.__round()):
            self.__chosen = chosen
            return
        self.__chance_anew = False
        self.play(dict(sorted(chosen.items())))
        self.__is_chance = self.__chance_anew
        self.__begin_round()
        _count_steps(self, len(chosen))

    def copy(self) -> Self:
        twin = super().copy()
        twin.__offers, twin.__chosen, twin.__first = self.__offers, self.__chosen, self.__first
        return twin

    def view(self, seat: int) -> dict[str, Any]:
        """Each seat of a round sees itself as the actor, from the round's start to its end."""
        offers = self.__round()
        actor = seat if seat in offers else min(offers, default=self.actor)
        return super().view(seat) | {"actor": actor}

    @classmethod
    def from_view(cls, view: Mapping[str, Any], rng: Random) -> Self:
        """At the start of the round, which asks the view's own seat first."""
        state = super().from_view(view, rng)
        state.__begin_round(first=view["actor"])
        return state

    def __begin_round(self, first: int | None = None) -> None:
        self.__offers, self.__chosen, self.__first = None, {}, first

    def __round(self) -> dict[int, list[str]]:
        """Each seat of this round with its actions. The rules are asked once, when it is needed."""
        if self.result or self.__is_chance:
            return {}
        if self.__offers is None:
            self.__offers = {}  # for rules that look at self.actor meanwhile
            seats = sorted(range(self.__shape__.seats), key=lambda seat: seat != self.__first)
            try:
                offers = {seat: _in_order(self.legal_actions(seat)) for seat in seats}
            finally:
                self.__offers = None
            self.__offers = {seat: actions for seat, actions in offers.items() if actions}
        return self.__offers


def simple_game(state: type[PlainState], *, name: str, **parts: Any) -> Game:
    """The game that a SimpleState or a SimultaneousState plays. `parts` are any of a `Game`."""
    _check_declaration(state, parts)
    about = inspect.cleandoc(state.__doc__ or inspect.getdoc(inspect.getmodule(state)) or "")
    seats = parts.get("seats", 2)
    by_score = ranking_of(seats, parts.get("ranked_by"), parts.get("worst_score")) == "score"
    state = _shaped(state, Shape(seats, by_score, parts.get("accepts")))
    base = SimultaneousState if issubclass(state, SimultaneousState) else SimpleState
    if taken := [key for key in vars(state()) if key == "seat" or hasattr(base, key)]:
        raise ValueError(f"self.{taken[0]} is a name that {base.__name__} uses. Choose another.")

    def overrides(method: str) -> bool:
        return inspect.getattr_static(state, method) is not inspect.getattr_static(base, method)

    hides = overrides("view") and not views_rebuild(state, state.from_view, seats)
    can_sample = overrides("from_view") or not hides
    can_preview = not hides and base is SimpleState
    if not (overrides("outcomes") or by_score or base is SimultaneousState or "opening" in parts):
        try:
            parts["opening"] = fair_opening(state)
        except IllegalAction:
            flaw = "An action was legal, and then in the same position it was not."
            raise ValueError(f"{flaw} {ONLY_ATTRIBUTES} {NO_RANDOM}") from None
    usual: dict[str, Any] = {
        "rules": 1,
        "title": title_from(name),
        "summary": " ".join(about.partition("\n\n")[0].split())
        or f"A game for {_FOR_SO_MANY[seats - 1]}.",
        "reasons": {**state.reasons, **LIMIT_REASON},
        "all_actions": (),
        "state_from_view": state.from_view if can_sample else cannot_sample,
        "has_chance": overrides("outcomes"),
        "has_secrets": hides or overrides("seen_by"),
        "preview": partial(cells_changed, state.from_view) if can_preview else None,
        "rules_page": about,
    }
    return Game(name, new_state=state, **usual | parts)


def check_takes(function: Callable[..., object], name: str, *arguments: str) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise TypeError(
            f"{name} must take these arguments: {name}({', '.join(arguments)})."
        ) from None


def _check_declaration(state: object, parts: Mapping[str, Any]) -> None:
    if not (isinstance(state, type) and issubclass(state, SimpleState | SimultaneousState)):
        raise TypeError(
            "simple_game() takes a class, without brackets after it, that is made from SimpleState "
            "or SimultaneousState."
        )
    if unknown := sorted(parts.keys() - {part.name for part in fields(Game)}):
        raise TypeError(f"A game has no part called {unknown[0]}. The game reference lists them.")
    if inspect.isfunction(method := inspect.getattr_static(state, "legal_actions")):
        arguments = ("self", "seat") if issubclass(state, SimultaneousState) else ("self",)
        check_takes(method, "legal_actions", *arguments)
    if callable(accepts := parts.get("accepts")):
        check_takes(accepts, "accepts", "state", "seat", "action")


def _shaped(state: type[PlainState], shape: Shape) -> type[PlainState]:
    """The class with that shape. If another game has given it another, a subclass of it."""
    if vars(state).get("__shape__", shape) != shape:
        name = f"Shape{len(state.__subclasses__())}"
        names = {"__module__": state.__module__, "__qualname__": f"{state.__qualname__}.{name}"}
        setattr(state, name, type(name, (state,), names))  # where pickle will look for it
        state = getattr(state, name)
    state.__shape__ = shape
    return state


def _check_legal(state: PlainState, step: str) -> None:
    if isinstance(step, str):
        actions, accepts = state.actions(), state.__shape__.accepts
        if step in (actions or state._weights()):
            return
        if actions and accepts and is_accepted(accepts, state, state.actor or 0, step):
            return
    raise state.illegal(step)


def _count_steps(state: PlainState, steps: int) -> None:
    state.steps_played += steps
    if state.result is None and state.steps_played >= state.max_steps:
        state.result = drawn_at_limit(state.max_steps)
    if state.result:
        if not isinstance(state.result, Result):
            raise TypeError("self.result is for self.end() to set. Give your own another name.")
        state.actor = None


def _copying(view: Callable[..., Any]) -> Any:
    @wraps(view)
    def copying_view(*arguments: Any, **options: Any) -> Any:
        seen = view(*arguments, **options)
        with suppress(ValueError):  # it is not plain data, as `check-game` will say
            seen = marshal.loads(marshal.dumps(seen))
        return seen

    return copying_view


def _in_order(steps: Iterable[str], method: str = "legal_actions") -> list[str]:
    """A set's order differs from one process to the next, and seeded choices go by order."""
    if steps is None or isinstance(steps, str):
        raise TypeError(f"{method}() must return a list, not {reprlib.repr(steps)}.")
    ordered = sorted(steps) if isinstance(steps, set | frozenset) else list(steps)
    if ordered and not isinstance(ordered[0], str):
        shown, like = reprlib.repr(ordered[0]), "die 3" if method == "outcomes" else "take 2"
        raise TypeError(f"{method}() must return each step as text, such as {like!r}, not {shown}.")
    return ordered


def _copied(attributes: dict[str, Any]) -> dict[str, Any]:
    """A deep copy, many times quicker than `copy.deepcopy`."""
    try:
        copied: dict[str, Any] = marshal.loads(marshal.dumps(attributes))
    except ValueError:
        raise TypeError(not_plain(attributes, "self.{}")) from None
    return copied
