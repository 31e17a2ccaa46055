"""Seeded random matches of a game, whose moments the checks look at."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from random import Random
from typing import NamedTuple

from engine.game import Game
from engine.state import CHANCE, State

_LONGEST_MATCH = 20_000
_LONGEST_STEP = 200
_KEPT_STEPS = 2000  # of one match. A state may hold its history, so keeping more takes much memory.


class Flaw(Exception):
    """Something that a game does wrong, with how to mend it."""


def require(condition: object, flaw: str) -> None:
    if not condition:
        raise Flaw(flaw)


class Moment(NamedTuple):
    """A state, shared, after the first `number` of a match's steps."""

    state: State
    number: int
    match: list[str]

    @property
    def next_step(self) -> str | None:
        return self.match[self.number] if self.number < len(self.match) else None


class Trial:
    """`steps` lead to the position that is being looked at, so that a flaw can say where it is."""

    def __init__(self, game: Game, matches: int) -> None:
        self.game = game
        self.matches = matches
        self.steps: list[str] | None = None

    @cached_property
    def moments(self) -> list[Moment]:
        rng, moments = Random(self.game.name), list[Moment]()
        for _ in range(self.matches):
            steps = self.steps = []
            state = self.game.new_state()
            while _is_running(state):
                require(
                    len(steps) < _LONGEST_MATCH,
                    f"A match went on for {_LONGEST_MATCH:,} steps. End it at a limit of turns.",
                )
                if len(steps) < _KEPT_STEPS:
                    moments.append(Moment(state.copy(), len(steps), steps))
                steps.append(random_step(state, rng))
                state.apply(steps[-1])
            moments.append(Moment(state, len(steps), steps))
        self.steps = None
        return moments

    def every_moment(self) -> Iterator[Moment]:
        return self._visit(self.moments)

    def ends(self) -> Iterator[Moment]:
        return self._visit([moment for moment in self.moments if moment.state.result])

    def some_moments(self, each: int) -> Iterator[Moment]:
        """So many of each kind of moment, spread over the matches."""
        return self._visit(
            [m for kind in self._kinds for m in Random(0).sample(kind, min(each, len(kind)))]
        )

    def whereabouts(self) -> str:
        if self.steps is None:
            return ""
        if not self.steps:
            return " This is at the start."
        shown = ", ".join(["…"] * (len(self.steps) > 8) + [repr(step) for step in self.steps[-8:]])
        return f" This is at step {len(self.steps)} of a random match: {shown}."

    @cached_property
    def _kinds(self) -> list[list[Moment]]:
        kinds: dict[str, list[Moment]] = {}
        for moment in self.moments:
            view = moment.state.view(0)
            phase = view.get("phase") if isinstance(view, Mapping) else None
            kinds.setdefault(repr(phase or moment.state.actor), []).append(moment)
        return [*kinds.values()]

    def _visit(self, moments: list[Moment]) -> Iterator[Moment]:
        for moment in moments:
            self.steps = moment.match[: moment.number]
            yield moment
        self.steps = None


def _is_running(state: State) -> bool:
    """Whether the match goes on, once it is sure that exactly one of the three may come next."""
    actor, actions, chances = state.actor, state.actions(), state.chances()
    require(
        actor is None or (type(actor) is int and actor in (0, 1, CHANCE)),
        f"actor is {actor!r}. It must be 0, 1, or CHANCE.",
    )
    require(
        (state.result is None) == (actor is not None),
        "A match is over when it has a result, and only then is actor None. Call self.end().",
    )
    require(
        actions or actor not in (0, 1),
        f"Seat {actor} has no action, but the match is not over. End it, or offer 'pass'.",
    )
    require(chances or actor != CHANCE, "actor is CHANCE, but there are no outcomes.")
    require(not actions or actor in (0, 1), "actions() must be empty when no seat is to act.")
    require(not chances or actor == CHANCE, "chances() must be empty unless actor is CHANCE.")
    for step in (*actions, *chances):
        if not (type(step) is str and step.isprintable() and 0 < len(step) <= _LONGEST_STEP):
            raise Flaw(f"A step is one short line of text, such as 'drop 3', not {step!r}.")
    if len(set(actions)) < len(actions):
        raise Flaw(f"The action {max(actions, key=actions.count)!r} is listed twice.")
    return actor is not None


def random_step(state: State, rng: Random) -> str:
    return state.sample(rng) if state.actor == CHANCE else rng.choice(state.actions())


def played_out(state: State, rng: Random) -> State:
    """A copy of the state, played at random to the end."""
    state = state.copy()
    for _ in range(_LONGEST_MATCH):
        if state.actor is None:
            break
        state.apply(random_step(state, rng))
    return state


def after(state: State, step: str) -> State:
    state = state.copy()
    state.apply(step)
    return state


def legal_steps(state: State) -> list[str]:
    return state.actions() or [*state.chances()]


def everything(state: State) -> str:
    """All that can be learnt of a state without changing it, in a form that nothing can change."""
    text = str(state) if type(state).__str__ is not object.__str__ else ""
    return repr((state.actor, state.result, state.actions(), state.view(0), state.view(1), text))
