"""A game for the referee, whose states are pickles that only the game's process opens."""

import copy
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple, Self

from engine.apart.calls import call, runs_apart
from engine.faults import GameFault, failed, mistake_at, raised_by
from engine.game import Game
from engine.simple import PlainState
from engine.sources import Mistake
from engine.state import AtOnce, Result, State, is_accepted, random_step, round_of

_MOST_STEPS = 100_000
_TRYING_SECONDS = 0.25


def guarded(game: Game) -> Game:
    """The same game, for a Referee. What it asks of the rules is asked in their process."""
    if not runs_apart(game):
        return game
    return replace(
        game,
        new_state=partial(_new_state, game),
        accepts=game.accepts and (lambda state, *move: state.ask(_accepts, *move)),
        stall=game.stall and partial(call, game, _part, "stall"),
        preview=game.preview and partial(call, game, _part, "preview"),
    )


def fault_ahead(game: Game, steps: Sequence[str]) -> GameFault | None:
    """A fault that random play soon meets after those steps, as a bot that looks ahead may have."""
    try:
        if runs_apart(game):
            call(game, _play_on, steps)
    except GameFault as fault:
        fault.steps = fault.steps or [*steps]
        return fault
    return None


class _Position(NamedTuple):
    """A state, with what the referee asks of each, which spares it those calls."""

    pickled: bytes
    actor: int | None
    result: Result | None
    round: dict[int, list[str]]
    at_once: bool
    shows_steps: bool


class _GuardedState(State):
    def __init__(self, game: Game, position: _Position) -> None:
        self._game = game
        self._steps: list[str] = []
        self._move_to(position)

    def actions(self) -> list[str]:
        return [*next(iter(self._position.round.values()), ())]

    def chances(self) -> dict[str, float]:
        return dict(self.ask(_method, "chances"))

    def outcome(self, number: int) -> str:
        return str(self.ask(_method, "outcome", number))

    def apply(self, step: str) -> None:
        if len(self._steps) == _MOST_STEPS:
            endless = Mistake(f"A match went on for {_MOST_STEPS:,} steps.")
            raise failed(self._game, endless, self._steps)
        self._move_to(self.ask(_after, step, playing=[step]))
        self._steps.append(step)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._steps = self._steps[:]
        return twin

    def view(self, seat: int) -> Mapping[str, Any]:
        view: Mapping[str, Any] = self.ask(_method, "view", seat)
        return view

    def seen_by(self, seat: int, step: str) -> str:
        if self._position.shows_steps:
            return step
        return str(self.ask(_method, "seen_by", seat, step, playing=[step]))

    def ask(
        self, function: Callable[..., Any], *arguments: Any, playing: Sequence[str] = ()
    ) -> Any:
        try:
            return call(self._game, function, self._position.pickled, *arguments)
        except GameFault as fault:
            fault.steps = [*self._steps, *playing]
            raise

    def _move_to(self, position: _Position) -> None:
        self._position, self.actor, self.result = position, position.actor, position.result


class _GuardedAtOnce(_GuardedState, AtOnce):
    def still_to_move(self) -> dict[int, list[str]]:
        return {seat: actions[:] for seat, actions in self._position.round.items()}


def _new_state(game: Game) -> State:
    position = call(game, _start)
    return (_GuardedAtOnce if position.at_once else _GuardedState)(game, position)


# The rest runs in the game's process.


def _start(game: Game) -> _Position:
    return _position(game, game.new_state())


def _after(game: Game, pickled: bytes, step: str) -> _Position:
    state = pickle.loads(pickled)
    state.apply(step)
    return _position(game, state)


def _position(game: Game, state: State) -> _Position:
    offers = _round(game, state)
    at_once, shows_steps = isinstance(state, AtOnce), type(state).seen_by is PlainState.seen_by
    return _Position(pickle.dumps(state), state.actor, state.result, offers, at_once, shows_steps)


def _round(game: Game, state: State) -> dict[int, list[str]]:
    """Only here is the line known at which a match that cannot go on went wrong."""
    offers = {} if state.result else round_of(state, game.seats)
    if not offers and (mistake := mistake_at(game, state)):
        raise failed(game, mistake)
    return offers


def _method(_game: Game, pickled: bytes, name: str, *arguments: object) -> object:
    return getattr(pickle.loads(pickled), name)(*arguments)


def _accepts(game: Game, pickled: bytes, seat: int, action: str) -> bool:
    assert game.accepts
    return is_accepted(game.accepts, pickle.loads(pickled), seat, action)


def _part(game: Game, name: str, *arguments: object) -> Any:
    return getattr(game, name)(*arguments)


def _play_on(game: Game, steps: Sequence[str]) -> None:
    start, rng, until = game.new_state(), Random(0), time.monotonic() + _TRYING_SECONDS
    for step in steps:
        start.apply(step)
    while not start.result and time.monotonic() < until:
        state, taken = start.copy(), [*steps]
        try:
            while (_round(game, state) or not state.result) and time.monotonic() < until:
                taken.append(random_step(state, rng))
                state.apply(taken[-1])
        except Exception as error:
            fault = raised_by(game, error)
            fault.steps = taken
            raise fault from error
