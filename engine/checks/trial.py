"""Seeded random matches of a game, whose moments the checks look at."""

import reprlib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import NamedTuple

from engine.faults import mistake_at
from engine.game import Game
from engine.simple import NO_RANDOM, ONLY_ATTRIBUTES, PlainState
from engine.state import CHANCE, LONGEST_STEP, AtOnce, State, is_step, random_step
from engine.value_model import after

_LONGEST_MATCH = 20_000
_KEPT_STEPS = 2000  # of one match. A state may hold its history, so keeping more takes much memory.
_COPIES_TRIED = 60  # at the start of the first match


class Flaw(Exception):
    """Something that a game does wrong, with how to mend it."""

    def __init__(self, words: str, line: str = "") -> None:
        super().__init__(words)
        self.line = line


def require(condition: object, flaw: str) -> None:
    if not condition:
        raise Flaw(flaw)


class Moment(NamedTuple):
    """A state, shared, after the first `number` of a match's steps."""

    state: State
    number: int
    match: list[str]
    in_mid_round: bool = False

    @property
    def next_step(self) -> str | None:
        return self.match[self.number] if self.number < len(self.match) else None

    def after_round(self, step: str) -> State:
        """The state after that step in place of the next, once the rest of its round is in."""
        state = after(self.state, step)
        for other in self.match[self.number + 1 : self.number + _yet_to_move(self.state)]:
            state.apply(other)
        return state


class Trial:
    """`steps` lead to the position that is being looked at, so that a flaw can say where it is."""

    def __init__(self, game: Game, matches: int) -> None:
        self.game = game
        self.seats = range(game.seats)
        self.matches = matches
        self.steps: list[str] | None = None

    @cached_property
    def moments(self) -> list[Moment]:
        rng, moments = Random(self.game.name), list[Moment]()
        for _ in range(self.matches):
            in_mid_round = False
            for state, steps in self._played(rng, rng.choice):
                if len(steps) < _KEPT_STEPS or state.result:
                    moments.append(Moment(state.copy(), len(steps), steps, in_mid_round))
                in_mid_round = _yet_to_move(state) > 1
        self.steps = None
        return moments

    def try_copies(self) -> None:
        """The moments are copies, so a wrong `copy` would get every other part the blame."""
        rng, earlier, looked = Random(self.game.name), None, ""
        for state, steps in self._played(rng, rng.choice):
            if earlier and self.everything(earlier) != looked:
                cure = "copy() must copy each list and dict too, as copy.deepcopy(self) does."
                cure = ONLY_ATTRIBUTES if isinstance(state, PlainState) else cure
                raise Flaw(f"Playing on changed a copy that was made before. {cure}")
            earlier = state.copy()
            require(
                all(getattr(earlier, key, ...) == getattr(state, key) for key in State.__slots__),
                "copy() must also copy actor and result, which are not in __dict__.",
            )
            looked = self.everything(earlier)
            if len(steps) == _COPIES_TRIED:
                return

    def stubborn_ends(self) -> Iterator[State]:
        """Of matches in which all take their first action, or their last, as simple bots do."""
        for place in (0, -1):
            *_, (state, _) = self._played(Random(place), itemgetter(place))
            yield state

    def everything(self, state: State) -> str:
        """All that can be learnt of a state without changing it, in a form that cannot change."""
        text = str(state) if type(state).__str__ is not object.__str__ else ""
        views = [state.view(seat) for seat in self.seats]
        return repr((state.actor, state.result, state.actions(), views, text))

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
        shown = ", ".join(["…"] * (len(self.steps) > 8) + [*map(reprlib.repr, self.steps[-8:])])
        return f" This is at step {len(self.steps)} of a trial match: {shown}."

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

    def _played(
        self, rng: Random, choose: Callable[[list[str]], str]
    ) -> Iterator[tuple[State, list[str]]]:
        """One state, at each step of a match and at its end, with the steps so far."""
        steps = self.steps = []
        state = self.game.new_state()
        while True:
            _check_what_comes_next(self.game, state)
            yield state, steps
            if state.result:
                return
            require(
                len(steps) < _LONGEST_MATCH,
                f"A match went on for {_LONGEST_MATCH:,} steps. End it at a limit of turns.",
            )
            steps.append(state.sample(rng) if state.actor == CHANCE else choose(state.actions()))
            state.apply(steps[-1])


def _check_what_comes_next(game: Game, state: State) -> None:
    """It must be exactly one of an action, a chance step and the end."""
    require(
        hasattr(state, "actor") and hasattr(state, "result"),
        "Set self.actor and self.result in __init__.",
    )
    if mistake := mistake_at(game, state):
        raise Flaw(mistake.words, mistake.line)
    actor, actions, chances = state.actor, state.actions(), state.chances()
    require(actor is None or not state.result, "Once a match has its result, set actor to None.")
    require(not actions or actor not in (CHANCE, None), "actions() must be empty if no seat acts.")
    require(not chances or actor == CHANCE, "chances() must be empty unless actor is CHANCE.")
    for step in (*actions, *chances):
        if isinstance(step, str) and len(step) > LONGEST_STEP:
            raise Flaw(
                f"The step {reprlib.repr(step)} has {len(step):,} characters, and the most is "
                f"{LONGEST_STEP:,}. Name the move, and keep the rest in the state."
            )
        if not is_step(step):
            raise Flaw(f"A step is one line of text, such as 'drop 3', not {reprlib.repr(step)}.")
    if len(set(actions)) < len(actions):
        raise Flaw(f"The action {max(actions, key=actions.count)!r} is listed twice.")
    require(
        (actions, chances) == (state.actions(), state.chances()),
        f"Listing the legal steps again gave others. Listing must change nothing. {NO_RANDOM}",
    )


def _yet_to_move(state: State) -> int:
    return len(state.still_to_move()) if isinstance(state, AtOnce) else 1


def played_out(state: State, rng: Random) -> State:
    """A copy of the state, played at random to the end."""
    state = state.copy()
    for _ in range(_LONGEST_MATCH):
        if state.actor is None:
            break
        state.apply(random_step(state, rng))
    return state


def legal_steps(state: State) -> list[str]:
    return state.actions() or [*state.chances()]
