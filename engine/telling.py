"""What a game's story offers to `engine.frames`, and the phrases that stories share.

In a story's words, `{0}`, `{1}` and so on stand for the players, so that a name is never mixed with
our own text before it reaches whoever shows it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import methodcaller
from typing import Any, NamedTuple

from engine.state import MOST_SEATS, Result

NAMES = tuple(f"{{{seat}}}" for seat in range(MOST_SEATS))

Board = Any  # each game's own NamedTuple of plain JSON data


class Mark(NamedTuple):
    """A moment worth a sign on the timeline, on the side of `seat` if it has one."""

    kind: str
    seat: int | None = None


class Telling(NamedTuple):
    """One step, told. `hint` is empty or a key of `Story.hints`; `scene` is for the drawing.

    `seat` is the one whose dice or card a chance step is, if it is anybody's.
    """

    words: str
    hint: str
    marks: Sequence[Mark] = ()
    scene: Mapping[str, Any] | None = None
    seat: int | None = None


class Odds(NamedTuple):
    """The exact answer to a question: (outcome, probability, the seat that it favours) each."""

    question: str
    outcomes: Sequence[tuple[str, float, int | None]]


@dataclass(frozen=True, kw_only=True)
class Story:
    """How a game's matches are told. It is shown views, never a state, so it can leak no secret."""

    board: Callable[[Iterator[Any], Board | None], Board]
    """The table as far as the views of one moment show it, given the board before it too.

    A seat's replay has its own view, and the whole table's has all, each made when asked for.
    """
    drawn: Callable[[Board], dict[str, Any]] = methodcaller("_asdict")
    """What the drawing gets of a board. No key may go away from one board to the next."""
    chapter: Callable[[Board], str]
    """The title of the turn to which the next step belongs."""
    tell: Callable[[Board, Any, Board], Telling]
    """The step between two boards, as `Game.words` gets it. Its secrets are already `?`."""
    ending: Callable[[Board, Result], str]
    """Why a match that was played out ended as it did."""
    odds: Callable[[Board], Odds | None] = lambda _board: None
    """What is at stake now."""
    lead: Callable[[Board], float] = lambda _board: 0
    """Who is ahead, from 1 (seat 0) to -1 (seat 1)."""
    lead_measures: str = ""
    """What `lead` goes by. Empty if the game cannot say who is ahead."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the drawing needs that never changes."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """The rules in small pieces. "goal" opens a replay, and "end" closes it."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """The name of each kind of mark."""


def with_names(words: str, names: Sequence[str]) -> str:
    """A story's words with the players in place of `{0}`, `{1}` and so on."""
    return re.sub(rf"\{{([0-{len(names) - 1}])\}}", lambda found: names[int(found[1])], words)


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


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 unit`, `2,000 units`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    """`1, 3 and 4`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
