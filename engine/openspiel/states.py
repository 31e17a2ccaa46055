"""OpenSpiel's states as ours.

Their `history` and their text tell the secrets. So in a game that has any, a view has only what
OpenSpiel tells that seat, and the steps of others are hidden unless they are known to be open.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Self

from engine.dice import weighted_outcome
from engine.openspiel import particulars
from engine.openspiel.rules import MAX_STEPS, Rules, rules_of
from engine.state import (
    CHANCE,
    LIMIT,
    AtOnce,
    Result,
    State,
    check_seat,
    drawn_at_limit,
    top_seat,
)
from engine.turn import UNSEEN

_COLOURS = re.compile(r"\x1b\[[\d;]*m")


class InTurn(State):
    """The state of a game whose seats take turns."""

    __slots__ = ("_inner", "_legal", "_rules")

    def __init__(self, spelled: str, history: tuple[int, ...] = ()) -> None:
        self._rules = rules_of(spelled)
        self._inner = _replayed(self._rules, history)
        self._take_stock()

    def actions(self) -> list[str]:
        return [] if self.actor == CHANCE else [*self._steps()]

    def chances(self) -> dict[str, float]:
        if self.actor != CHANCE:
            return {}
        chance_of = dict(self._inner.chance_outcomes())
        return {step: chance_of[number] for step, number in self._steps().items()}

    def outcome(self, number: int) -> str:
        if self.actor != CHANCE:
            raise self._no_chance()
        return weighted_outcome(self.chances(), number)

    def apply(self, step: str) -> None:
        self._inner.apply_action(self._number(step))
        self._take_stock()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.actor, twin.result = self.actor, self.result
        twin._rules, twin._legal = self._rules, self._legal
        twin._inner = _cloned(self._rules, self._inner)
        return twin

    def seen_by(self, seat: int, step: str) -> str:
        rules = self._rules
        if not rules.has_secrets or seat == self.actor:
            return step
        if self.actor != CHANCE and rules.short in particulars.OPEN_ACTIONS:
            return step
        if rules.short in particulars.SECRET_TRIES:
            after = self._inner.child(self._number(step))
            return UNSEEN if after.current_player() == self.actor else "?"
        return "?"

    def view(self, seat: int) -> dict[str, Any]:
        rules, inner = self._rules, self._inner
        check_seat(seat, rules.seats)
        if rules.has_secrets:
            told = {
                sight: _plain(getattr(inner, f"{sight}_string")(seat)) for sight in rules.sights
            }
            return {"seat": seat, **told}
        text = _plain(str(inner))
        view = {"seat": seat, "actor": self._actor_for(seat), "text": text}
        return view | {"history": inner.history()} | particulars.board(rules.short, text)

    def __str__(self) -> str:
        """The whole table, secrets included. Such a game may print no sign of a step."""
        step = f"\n\nAfter step {len(self._inner.history())}" if self._rules.has_secrets else ""
        return _plain(str(self._inner)) + step

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self._rules.spelled, tuple(self._inner.history()))

    def _actor_for(self, _seat: int) -> int | None:
        return self.actor

    def _take_stock(self) -> None:
        inner = self._inner
        self._legal: dict[str, int] | None = None
        self.actor, self.result = None, None
        if inner.is_terminal() or inner.move_number() >= MAX_STEPS:
            self.result = _result(self._rules, inner)
        else:
            self.actor = CHANCE if inner.is_chance_node() else inner.current_player()

    def _number(self, step: str) -> int:
        if not isinstance(step, str) or step not in self._steps():
            raise self.illegal(step)
        return self._steps()[step]

    def _steps(self) -> dict[str, int]:
        """OpenSpiel's number for each step that may come next. Spelling them is the slow part."""
        if self._legal is None:
            self._legal = {} if self.actor is None else _spelled(self._inner, self.actor)
        return self._legal


class InRounds(InTurn, AtOnce):
    """The state of a game whose seats move at once. OpenSpiel gets a round when it is whole.

    The `first` seat is asked first in this round, as a state that is made from its view must.
    """

    __slots__ = ("_chosen", "_offers")
    _offers: dict[int, dict[str, int]]
    _chosen: dict[int, int]

    def __init__(
        self,
        spelled: str,
        history: tuple[int, ...] = (),
        first: int | None = None,
        chosen: Mapping[int, int] | None = None,
    ) -> None:
        super().__init__(spelled, history)
        if first in self._offers:
            self._offers = {first: self._offers[first]} | self._offers
            self._ask_next(dict(chosen or {}))

    def still_to_move(self) -> dict[int, list[str]]:
        return {seat: [*steps] for seat, steps in self._offers.items() if seat not in self._chosen}

    def apply(self, step: str) -> None:
        if self.actor is None or not self._inner.is_simultaneous_node():
            super().apply(step)
            return
        chosen = self._chosen | {self.actor: self._number(step)}
        if len(chosen) < len(self._offers):
            self._ask_next(chosen)
            return
        # OpenSpiel takes 0 from a seat that sits the round out.
        self._inner.apply_actions([chosen.get(seat, 0) for seat in range(self._rules.seats)])
        self._take_stock()

    def copy(self) -> Self:
        twin = super().copy()
        twin._offers, twin._chosen = self._offers, self._chosen
        return twin

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        kind, position = super().__reduce__()
        return kind, (*position, next(iter(self._offers), None), self._chosen)

    def _actor_for(self, seat: int) -> int | None:
        """Each seat of a round sees itself as the actor, from the round's start to its end."""
        return seat if seat in self._offers else min(self._offers, default=self.actor)

    def _take_stock(self) -> None:
        super()._take_stock()
        self._offers, self._chosen = {}, {}
        if self.actor is not None and self.actor != CHANCE:
            seats = range(self._rules.seats) if self._inner.is_simultaneous_node() else [self.actor]
            offers = {seat: _spelled(self._inner, seat) for seat in seats}
            self._offers = {seat: steps for seat, steps in offers.items() if steps}
            self._ask_next({})

    def _ask_next(self, chosen: dict[int, int]) -> None:
        self._chosen = chosen
        self.actor = next((seat for seat in self._offers if seat not in chosen), 0)
        self._legal = self._offers.get(self.actor, {})


def new_state(spelled: str) -> State:
    return InRounds(spelled) if rules_of(spelled).at_once else InTurn(spelled)


def from_view(spelled: str, view: Mapping[str, Any], _rng: Random) -> State:
    history = tuple(view["history"])
    if rules_of(spelled).at_once:
        return InRounds(spelled, history, first=view["actor"])
    return InTurn(spelled, history)


def _result(rules: Rules, inner: Any) -> Result:
    returns = [each + 0.0 for each in inner.returns()]  # so that no log says -0.0
    winner, scores = top_seat(returns), returns if rules.logs_scores else None
    if inner.is_terminal():
        return Result(winner, "draw" if winner is None else "win", scores=scores)
    stopped = drawn_at_limit(MAX_STEPS)
    return Result(winner, LIMIT, stopped.detail, scores) if scores else stopped


def _spelled(inner: Any, actor: int) -> dict[str, int]:
    """Each step that the actor may take, as one line of text of its own, with its number."""
    if actor == CHANCE:
        numbers = [number for number, chance in inner.chance_outcomes() if chance > 0]
    else:
        numbers = inner.legal_actions(actor)
    steps = [inner.action_to_string(actor, number) for number in numbers]
    if not "".join(steps).isprintable():
        steps = [" ".join(step.split()) for step in steps]
    spelled = dict(zip(steps, numbers, strict=True))
    if len(spelled) == len(steps) and "" not in spelled:
        return spelled
    uses = Counter([*steps, ""])
    return {
        step if uses[step] == 1 else f"{step} #{number}".lstrip(): number
        for step, number in zip(steps, numbers, strict=True)
    }


def _plain(text: str) -> str:
    return _COLOURS.sub("", text).rstrip()


# The last position rebuilt in each game. The next is usually the same, or a few steps on.
_last_replayed: dict[str, tuple[tuple[int, ...], Any]] = {}


def _replayed(rules: Rules, history: tuple[int, ...]) -> Any:
    if not history:
        return rules.game.new_initial_state()
    played, inner = _last_replayed.get(rules.spelled, ((), None))
    if inner is None or history[: len(played)] != played:
        played, inner = (), rules.game.new_initial_state()
    inner = _cloned(rules, inner)
    _play_on(inner, history[len(played) :], rules)
    _last_replayed[rules.spelled] = history, inner
    return _cloned(rules, inner)


def _cloned(rules: Rules, inner: Any) -> Any:
    if rules.short not in particulars.CLONES_CRASH:
        return inner.clone()
    twin = rules.game.new_initial_state()
    _play_on(twin, inner.history(), rules)
    return twin


def _play_on(inner: Any, history: Sequence[int], rules: Rules) -> None:
    """A round stands in a history as a number for each seat."""
    numbers = iter(history)
    for number in numbers:
        if rules.at_once and inner.is_simultaneous_node():
            inner.apply_actions([number, *(next(numbers) for _ in range(rules.seats - 1))])
        else:
            inner.apply_action(number)
