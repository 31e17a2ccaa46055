"""A tournament's diagrams: the trees of a bracket, and a cross-table."""

from dataclasses import dataclass
from typing import NamedTuple

from ladder.tournaments.models import Entry, Fixture, Tournament
from ladder.tournaments.overview import Line, Overview, Row, Side
from ladder.tournaments.rules import knockout
from ladder.tournaments.rules.knockout import Qualifier, Slot, Source

# Nobody can read a larger bracket. The rounds before it are listed one at a time.
MOST_DRAWN = 127
LAST_STAGES = ("Final", "Semi-finals", "Quarter-finals")
FINALS = {"final": ": grand final", "replay": ": grand final again"}


@dataclass(frozen=True)
class Node:
    """A series of a bracket, with those that lead to it on its left."""

    number: int
    line: Line | None
    awaited: list[Entry | str]  # until it is drawn: who will play it, or where they come from
    feeders: list["Node"]


class Tree(NamedTuple):
    title: str
    stages: list[str]
    root: Node


class Square(NamedTuple):
    """A series of the cross-table, seen from its row."""

    line: Line
    own: Side
    other: Side

    @property
    def text(self) -> str:
        if self.line.fixture.decided_by == Fixture.DecidedBy.FORFEIT:
            return self.own.outcome or "–"
        if self.line.status == "held":
            return "held"
        if self.own.score is None or self.other.score is None:
            return "…"
        if self.line.tournament.by_score:
            return self.own.text
        return f"{self.own.text}–{self.other.text}"

    @property
    def title(self) -> str:
        state = ", ".join(filter(None, (self.own.outcome, self.line.note))) or self.text
        return f"{self.own.entry.player} against {self.other.entry.player}: {state}"


class Bracket:
    """Byes are left out: whoever has one first appears in the second round."""

    def __init__(self, overview: Overview, lives: int) -> None:
        self._overview = overview
        self._lines = {(line.fixture.round, line.fixture.position): line for line in overview.lines}
        slots = knockout.bracket(len(overview.entries), lives)
        series = [slot for slot in slots if slot.second]
        self.byes = len(slots) - len(series)
        self.first_round = series[-MOST_DRAWN - 1].place.round + 1 if series[MOST_DRAWN:] else 1
        self._slots = {slot.place: slot for slot in series if slot.place.round >= self.first_round}
        self._numbers = {place: number for number, place in enumerate(self._slots, start=1)}

    def trees(self) -> list[Tree]:
        *_, last = slots = list(self._slots.values())
        if last.part == "winners":
            rounds = last.place.round - self.first_round + 1
            names = [*LAST_STAGES, *(f"Last {2**left}" for left in range(4, rounds + 1))]
            return [Tree("Bracket", names[:rounds][::-1], self._node(last))]

        if last.place not in self._lines:
            slots.pop()  # the replay shows only once it is needed
        upper = [slot for slot in slots if slot.part != "losers"]
        lower = [slot for slot in slots if slot.part == "losers"]
        return [
            Tree(title, _stages(part), self._node(part[-1]))
            for title, part in {"Winners' bracket": upper, "Losers' bracket": lower}.items()
            if part
        ]

    def _node(self, slot: Slot) -> Node:
        sources = [source for source in (slot.first, slot.second) if source]
        won = [each.of for each in sources if isinstance(each, Qualifier) and each.won]
        earlier = [self._slots[place] for place in won if place in self._slots]
        # The losers' final leads to the grand final too, but it stands in a tree of its own.
        feeders = [each for each in earlier if each.part != "losers" or slot.part == "losers"]
        line = self._lines.get(slot.place)
        return Node(
            number=self._numbers[slot.place],
            line=line,
            awaited=[] if line else [self._awaited(source) for source in sources],
            feeders=[self._node(each) for each in feeders],
        )

    def _awaited(self, source: Source) -> Entry | str:
        if not isinstance(source, Qualifier):
            return self._overview.entry(source)
        if (line := self._lines.get(source.of)) and line.fixture.winners:
            return next(side.entry for side in line.sides if (side.outcome == "won") == source.won)
        number = self._numbers.get(source.of)
        where = f"of {number}" if number else f"in round {source.of.round}"
        return f"{'Winner' if source.won else 'Loser'} {where}"


def _stages(slots: list[Slot]) -> list[str]:
    parts = {slot.place.round: slot.part for slot in slots}
    return [f"Round {round}{FINALS.get(part, '')}" for round, part in parts.items()]


def bracket_of(overview: Overview) -> Bracket | None:
    lives = overview.tournament.is_duel and overview.tournament.lives
    return Bracket(overview, lives) if lives and overview.lines else None


def cross_table(overview: Overview) -> list[tuple[Row, list[Square | None]]]:
    """Rows and columns in the order of the standings. Only a round robin of two seats has one."""
    tournament = overview.tournament
    if tournament.format != Tournament.Format.ROUND_ROBIN or tournament.seats != 2:
        return []
    squares = {
        (own.entry.pk, other.entry.pk): Square(line, own, other)
        for line in overview.lines
        for own, other in (line.sides, line.sides[::-1])
    }
    rows = overview.standings
    return [(row, [squares.get((row.entry.pk, other.entry.pk)) for other in rows]) for row in rows]
