"""A tournament as the pages and the API show it, read in four queries whatever its size."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ladder.matches.models import Series
from ladder.tournaments import formats
from ladder.tournaments.models import Entry, Fixture, Tournament
from ladder.tournaments.rules.results import Result
from ladder.tournaments.rules.standings import Standing

OUTCOMES = {1: "won", 0.5: "level", 0: "lost"}  # by the points that a series gave


class Side(NamedTuple):
    entry: Entry
    score: float | None  # in matches, once there are any
    outcome: str  # "won", "lost", "level", or "" until it is decided


class Row(NamedTuple):
    entry: Entry
    standing: Standing
    rank: int | None  # None if it was cancelled, or while a bracket has not placed this entry


@dataclass
class Line:
    """A fixture, with its entries loaded and its score so far."""

    fixture: Fixture
    tournament: Tournament
    stalled_pairs: int
    rematch: bool

    @property
    def pairs_played(self) -> int:
        return (self.fixture.wins + self.fixture.draws + self.fixture.losses) // 2

    @property
    def status(self) -> str:
        if self.fixture.decided_by:
            return "finished"
        if self.tournament.status == Tournament.Status.CANCELLED:
            return "cancelled"
        return "held" if self.stalled_pairs else "running"

    @property
    def note(self) -> str:
        """A few words on how it stands or how it ended, unless it was simply played."""
        extra = self.pairs_played - self.tournament.pairs
        if self.status == "running":
            played = f"{self.pairs_played} of {self.tournament.pairs} pairs"
            return played if extra < 0 or not self.tournament.lives else "level: playing on"
        if self.fixture.decided_by == Fixture.DecidedBy.SEED:
            return "level: to the higher seed"
        if self.fixture.decided_by != Fixture.DecidedBy.PLAY:
            return self.fixture.decided_by or self.status
        return f"after {extra} extra pair{'s' * (extra > 1)}" if extra > 0 else ""

    @cached_property
    def result(self) -> Result | None:
        return self.fixture.result() if self.fixture.decided_by else None

    @cached_property
    def sides(self) -> list[Side]:
        fixture, result, begun = self.fixture, self.result, self.pairs_played
        return [
            Side(
                entry,
                wins + fixture.draws / 2 if begun else None,
                OUTCOMES[result.points(entry.seed)] if result else "",
            )
            for entry, wins in ((fixture.first, fixture.wins), (fixture.second, fixture.losses))
            if entry
        ]


class Overview:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entries = list(tournament.entries.with_bots())
        self.lines = self._read_lines() if tournament.started else []

    def entry(self, seed: int) -> Entry:
        return self.entries[seed - 1]

    @cached_property
    def results(self) -> list[Result]:
        return [line.result for line in self.lines if line.result]

    @cached_property
    def standings(self) -> list[Row]:
        """Empty until it starts."""
        if not self.tournament.started:
            return []
        out = {entry.seed for entry in self.entries if entry.disqualified}
        ranked = formats.rank(self.tournament, len(self.entries), self.results, out)
        return [Row(self.entry(each.seed), each, self._rank(each)) for each in ranked]

    @property
    def champions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.champion]

    @property
    def stalled_pairs(self) -> int:
        return sum(line.stalled_pairs for line in self.lines if line.status == "held")

    def _rank(self, standing: Standing) -> int | None:
        tournament = self.tournament
        still_in = tournament.lives and not tournament.ended and not standing.out_in_round
        cancelled = tournament.status == Tournament.Status.CANCELLED
        return None if still_in or cancelled else standing.rank

    def _read_lines(self) -> list[Line]:
        entries = {entry.pk: entry for entry in self.entries}
        fixtures = list(self.tournament.fixtures.order_by("round", "position"))
        undecided = [fixture.series_id for fixture in fixtures if not fixture.decided_by]
        in_play = Series.objects.with_score().in_bulk(undecided)
        stalled = Counter(self.tournament.stalled_pairs().values_list("series", flat=True))
        lines, met = [], set()
        for fixture in fixtures:
            fixture.first = entries[fixture.first_id]
            fixture.second = entries.get(fixture.second_id or 0)
            fixture.winner = entries.get(fixture.winner_id or 0)
            meeting = frozenset((fixture.first_id, fixture.second_id))
            line = Line(
                fixture, self.tournament, stalled[fixture.series_id or 0], rematch=meeting in met
            )
            met.add(meeting)
            if series := in_play.get(fixture.series_id):
                fixture.take_score(series)
            lines.append(line)
        return lines
