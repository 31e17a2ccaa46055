"""What the state of every game offers. Chance is an actor, so no rule draws a random number."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Final, Self

CHANCE: Final = -1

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
    """How a match ended. `winner` is a seat, or None for a draw."""

    winner: int | None
    reason: str
    detail: str | None = None


def drawn_at_limit(steps: int) -> Result:
    return Result(None, LIMIT, f"The match ended at the limit of {steps} steps.")


class State(ABC):
    """One moment of a match, secrets included.

    `actor` is a seat (0 or 1), CHANCE, or None once the match is over and has its `result`.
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
        return IllegalAction(f"{shown} is not legal. The actions are: {', '.join(self.actions())}.")

    def _no_chance(self) -> ValueError:
        return ValueError("This is no chance step: check that state.actor == CHANCE first.")


def check_seat(seat: int) -> None:
    """Refuse a view for CHANCE or None, which would otherwise index some seat's secrets."""
    if seat not in (0, 1):
        raise ValueError(f"A seat is 0 or 1, not {seat!r}.")
