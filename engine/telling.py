"""What a game's `story` module offers to `engine.frames`, and the phrases that stories share.

In a story's words, `{0}` and `{1}` stand for the players, so that a name is never mixed with
our own text before it reaches whoever shows it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from engine.state import Result

NAMES = ("{0}", "{1}")

Board = Any  # each game's own NamedTuple of plain JSON data


class Mark(NamedTuple):
    """A moment worth a sign on the timeline, on the side of `seat` if it has one."""

    kind: str
    seat: int | None = None


class Telling(NamedTuple):
    """One step, told. `hint` is empty or a key of `Story.HINTS`; `scene` is for the drawing."""

    words: str
    hint: str
    marks: Sequence[Mark] = ()
    scene: Mapping[str, Any] | None = None


class Odds(NamedTuple):
    """The exact answer to a question: (outcome, probability, the seat that it favours) each."""

    question: str
    outcomes: Sequence[tuple[str, float, int | None]]


class Story(Protocol):
    """A game's `story` module. It is shown views and never a state, so it cannot leak a secret."""

    FACTS: Mapping[str, Any]  # fixed facts for the drawing
    HINTS: Mapping[str, str]  # the rules in small pieces; "goal" opens a replay, "end" closes it
    MARKS: Mapping[str, str]  # the name of each kind of mark
    LEAD: str  # what `lead` measures

    def board(self, views: Iterator[Any], before: Board | None) -> Board:
        """The table as far as these views of one moment show it; `before` is the last board.

        There is one view for a seat's replay and two for the whole table, each made when asked for.
        """

    def chapter(self, before: Board) -> str:
        """The title of the turn to which the next step belongs."""

    def tell(self, before: Board, step: str, after: Board) -> Telling:
        """The step between two boards. Secrets in `step` are already `?`."""

    def odds(self, board: Board) -> Odds | None:
        """What is at stake now."""

    def lead(self, board: Board) -> float:
        """Who is ahead, from 1 (seat 0) to -1 (seat 1)."""

    def ending(self, board: Board, result: Result) -> str:
        """Why a match that was played out ended as it did."""


@lru_cache(maxsize=4096)
def percent(probability: float) -> str:
    """`23%`, with a decimal wherever rounding would pass the unlikely off as certain."""
    probability = round(probability, 12)  # a sum of chances may miss 0 or 1 by a hair
    if probability in (0, 1) or 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    return f"{min(max(probability, 0.001), 0.999):.1%}"


def article(noun: str) -> str:
    """`a soldier`, `an airlift`, `an 8% risk`."""
    vowel = noun[0].lower() in "aeiou8" or noun.startswith(("11%", "18%"))
    return f"{'an' if vowel else 'a'} {noun}"


def counted(number: int, noun: str) -> str:
    """`1 unit`, `2 units`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[object]) -> str:
    """`1, 3 and 4`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
