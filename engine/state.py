"""What the state of every game offers. Chance is an actor, so no rule draws a random number."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from random import Random
from typing import Any, Final, Self, cast

CHANCE: Final = -1
MOST_SEATS: Final = 8
LONGEST_STEP: Final = 1000
_LARGEST_SCORE: Final = 1e100  # so that sums of their squares stay finite

# The reasons of a game that names none, and that of a match which is stopped for its length.
USUAL_REASONS: Final = {"win": "won by the rules", "draw": "drawn by the rules"}
LIMIT: Final = "limit"
LIMIT_REASON: Final = {LIMIT: "drawn at the limit of steps"}

# Our own games open by drawing lots: the step, and the seat that it names.
FIRST: Final = {"first 0": 0, "first 1": 1}


class IllegalAction(ValueError):
    """A step that the rules do not allow now. The state is as it was."""


@dataclass(frozen=True, slots=True)
class Result:
    """How a match ended. `winner` is a seat, or None if no one seat is on top.

    `scores`, if there are any, has a number for each seat, and they decide the order.
    """

    winner: int | None
    reason: str
    detail: str | None = None
    scores: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if self.scores is not None:
            object.__setattr__(self, "scores", plain_scores(self.scores))

    def __repr__(self) -> str:
        scores = "" if self.scores is None else f", scores={self.scores}"
        return (
            f"Result(winner={self.winner}, reason={self.reason!r}, detail={self.detail!r}{scores})"
        )


def plain_scores(scores: Iterable[object]) -> tuple[float, ...]:
    """As numbers that a log can hold, or ValueError."""
    if isinstance(scores, Mapping | Set | str) or not isinstance(scores, Iterable):
        raise ValueError(f"scores is a list with a number for each seat, not {scores!r}.")
    numbers: list[float] = []
    for seat, score in enumerate(scores):
        if not (isinstance(score, Real) and abs(cast(float, score)) <= _LARGEST_SCORE):
            raise ValueError(f"Seat {seat}'s score is {reprlib.repr(score)}, not a finite number.")
        numbers.append(int(score) if isinstance(score, Integral) else float(score))
    return tuple(numbers)


def top_seat(scores: Sequence[float]) -> int | None:
    """The seat with the highest score, unless several have it."""
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None


def drawn_at_limit(steps: int) -> Result:
    return Result(None, LIMIT, f"The match ended at the limit of {steps} steps.")


class State(ABC):
    """One moment of a match, secrets included.

    `actor` is a seat (from 0), CHANCE, or None once the match is over and has its `result`.
    """

    __slots__ = ("actor", "result")

    actor: int | None
    result: Result | None

    @abstractmethod
    def actions(self) -> list[str]:
        """The acting seat's legal actions, in a fixed order. Empty when no seat is to act."""

    @abstractmethod
    def chances(self) -> dict[str, float]:
        """Each outcome of this chance step with its probability. Empty at any other step."""

    @abstractmethod
    def outcome(self, number: int) -> str:
        """The outcome of this chance step that a large, uniformly random number stands for.

        Seeded dice go through here, so the mapping is part of a game's rules version.
        Raises ValueError at any other step.
        """

    @abstractmethod
    def apply(self, step: str) -> None:
        """Take a legal action or a chance outcome. Anything else raises IllegalAction."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent state."""

    @abstractmethod
    def view(self, seat: int) -> Mapping[str, Any]:
        """What that seat may know, as new, plain JSON data."""

    @abstractmethod
    def seen_by(self, seat: int, step: str) -> str:
        """The step about to be applied as that seat sees it, with `?` for a secret."""

    def sample(self, rng: Random) -> str:
        """One outcome of this chance step, drawn without listing them all."""
        return self.outcome(rng.getrandbits(64))

    def illegal(self, step: object) -> IllegalAction:
        """The error to raise for a step that is not allowed now."""
        shown = reprlib.repr(step)
        if self.actor is None:
            return IllegalAction(f"{shown} comes after the end of the match.")
        if self.actor == CHANCE:
            return IllegalAction(f"{shown} is no outcome of this chance step.")
        return not_legal(step, self.actions())

    def _no_chance(self) -> ValueError:
        return ValueError("This is no chance step: check that state.actor == CHANCE first.")


class AtOnce(State):
    """A state whose seats move at once, in rounds. It still takes their actions one at a time.

    Until the last is in, no view may change. `seen_by` is how a step looks once it is.
    """

    __slots__ = ()

    @abstractmethod
    def still_to_move(self) -> dict[int, list[str]]:
        """The legal actions of each seat that has yet to move in this round, the actor's first.

        Empty at a chance step, and once the match is over.
        """


Accepts = Callable[[Any, int, str], object]


def round_of(state: State, seats: int) -> dict[int, list[str]]:
    """The seats that are to move now, with their actions. Empty if none can."""
    if isinstance(state, AtOnce):
        return state.still_to_move()
    actor = state.actor
    actions = state.actions() if type(actor) is int and 0 <= actor < seats else None
    return {actor: actions} if actions and actor is not None else {}


def random_step(state: State, rng: Random) -> str:
    return state.sample(rng) if state.actor == CHANCE else rng.choice(state.actions())


def is_step(text: object) -> bool:
    """Whether it will do in a log and on a page: one short line of text."""
    return type(text) is str and 0 < len(text) <= LONGEST_STEP and text.isprintable()


def is_accepted(accepts: Accepts, state: State, seat: int, action: str) -> bool:
    """Whether a game's `accepts` takes an action that it did not list."""
    try:
        return is_step(action) and bool(accepts(state, seat, action))
    except Exception:  # noqa: BLE001 (or a bot could void a match with text that it cannot parse)
        return False


def not_legal(step: object, actions: Iterable[str]) -> IllegalAction:
    shown = reprlib.repr(step)
    return IllegalAction(f"{shown} is not legal. The actions are: {', '.join(actions)}.")


def check_seat(seat: int, seats: int = 2) -> None:
    """Refuse a view for CHANCE or None, which would otherwise index some seat's secrets."""
    if seat not in range(seats):
        raise ValueError(f"A seat is from 0 to {seats - 1}, not {seat!r}.")
