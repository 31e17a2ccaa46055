"""Finds out whether a game that makes its own views keeps anything out of them."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from engine.state import CHANCE, State

_MATCHES = 3
_PLAYOUTS = 6  # in each match


def views_rebuild(
    new_state: Callable[[], State], from_view: Callable[[Any, Random], State], seats: int
) -> bool:
    """Whether, in a few matches, a state made from any seat's view is as good as the true one.

    It is if it has all of its attributes. If it lacks some, which may be only a cache, it must look
    the same to every seat, and play on to the same end.
    """
    for match in range(_MATCHES):
        doubts = []
        for state in _played_on(new_state(), match):
            for view in map(state.view, range(seats)):
                if not vars(state).items() <= view.items():
                    doubts.append((view, _all_of(state, seats)))
        end, rng = _all_of(state, seats), Random(0)
        try:
            if any(_all_of(from_view(view, rng), seats) != true for view, true in doubts):
                return False
            for view, _ in rng.sample(doubts, min(len(doubts), _PLAYOUTS)):
                *_, last = _played_on(from_view(view, rng), match)
                if _all_of(last, seats) != end:
                    return False
        except Exception:  # noqa: BLE001 (rules may raise anything when an attribute is missing)
            return False
    return True


def _played_on(state: Any, match: int) -> Iterator[State]:
    """The state at each step to the end. A choice depends on its moment, and not on the past."""
    yield state
    while steps := [*state.chances()] if state.actor == CHANCE else state.actions():
        state.apply(Random(f"{match} {state.steps_played} {state.actor}").choice(steps))
        yield state


def _all_of(state: State, seats: int) -> object:
    return state.result, [state.view(seat) for seat in range(seats)]
