"""A tournament as the pages and the API show it, read in six queries whatever its size."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from engine.telling import counted, listed
from ladder.core.errors import Refused
from ladder.tournaments import formats, running
from ladder.tournaments.models import Entry, Fixture, Tournament
from ladder.tournaments.rules.standings import Standing


class Side(NamedTuple):
    entry: Entry
    score: float | None  # once there are matches: its match points, or by score its mean score
    text: str  # that score as pages show it
    outcome: str  # "won", "lost", "level", or "" until it is decided and in a game ranked by score


class Row(NamedTuple):
    entry: Entry
    standing: Standing
    rank: int | None  # None if it was cancelled, or while a bracket has not placed this entry

    def cells(self) -> dict[str, Any]:
        """By the names of the API's fields and of the download's columns."""
        own = {"rank": self.rank, "disqualified": self.entry.disqualified}
        return self.entry.player._asdict() | self.standing._asdict() | own


@dataclass
class Line:
    """A fixture, with its entries and its tally so far."""

    fixture: Fixture
    tournament: Tournament
    entries: list[Entry]
    stalled_pairs: int
    rematch: bool

    @property
    def title(self) -> str:
        names = [str(entry.player) for entry in self.entries]
        return " against ".join(names) if len(names) == 2 else listed(names)

    @property
    def house_seats(self) -> int:
        return self.tournament.seats - len(self.entries) if self.fixture.series_id else 0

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
        matches, length = self.fixture.tally.matches, self.tournament.series_matches
        extra = matches - length
        if self.status == "running":
            played = f"{matches} of {counted(length, 'match', 'matches')}"
            return played if extra < 0 or not self.tournament.lives else "level: playing on"
        if self.fixture.decided_by == Fixture.DecidedBy.SEED:
            return "level: to the higher seed"
        if self.fixture.decided_by != Fixture.DecidedBy.PLAY:
            return self.fixture.decided_by or self.status
        return f"after {extra} extra matches" if extra > 0 else ""

    @cached_property
    def sides(self) -> list[Side]:
        """In the order of its players."""
        return [
            Side(entry, *self._score(index), self._outcome(index))
            for index, entry in enumerate(self.entries)
        ]

    @property
    def shown_sides(self) -> list[Side]:
        """A heat has its leader on top. Two keep their order, which a bracket's lines follow."""
        if len(self.sides) <= 2 or not self.fixture.tally.matches:
            return self.sides
        return sorted(self.sides, key=lambda side: -(side.score or 0))

    def _score(self, index: int) -> tuple[float | None, str]:
        tournament, tally = self.tournament, self.fixture.tally
        if not tally.matches:
            return None, ""
        if tournament.by_score:
            score = tally.all_scores[index] if tally.scores[index] is None else tally.scores[index]
            return score, figure(score, tournament)
        points = tally.match_points(index)
        return points, halves(points) if tournament.is_duel else f"{points / tally.matches:.0%}"

    def _outcome(self, index: int) -> str:
        fixture = self.fixture
        if not fixture.decided_by or self.tournament.by_score:
            return ""
        if fixture.players[index] in fixture.winners:
            return "won"
        if fixture.winners or fixture.decided_by != Fixture.DecidedBy.PLAY:
            return "lost"
        points = [fixture.tally.match_points(each) for each in range(len(fixture.players))]
        return "level" if points[index] == max(points) else "lost"


class Overview:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.entries = tournament.entries.with_players()
        self.lines = self._read_lines() if tournament.started else []

    def entry(self, seed: int) -> Entry:
        return self.entries[seed - 1]

    @cached_property
    def standings(self) -> list[Row]:
        """Empty until it starts."""
        if not self.tournament.started:
            return []
        played = [line.fixture.decided() for line in self.lines if line.fixture.decided_by]
        ranked = formats.rank(self.tournament, self.entries, played)
        return [Row(self.entry(each.seed), each, self._rank(each)) for each in ranked]

    @cached_property
    def obstacle(self) -> str:
        """What would keep it from starting now."""
        try:
            running.check_can_start(self.tournament)
        except Refused as refusal:
            return refusal.message
        return ""

    @property
    def champions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.champion]

    @property
    def stalled_matches(self) -> int:
        pairs = sum(line.stalled_pairs for line in self.lines if line.status == "held")
        return pairs * self.tournament.seats

    def _rank(self, standing: Standing) -> int | None:
        tournament = self.tournament
        is_out = standing.out_in_round or self.entry(standing.seed).disqualified
        still_in = tournament.lives and not tournament.ended and not is_out
        cancelled = tournament.status == Tournament.Status.CANCELLED
        return None if still_in or cancelled else standing.rank

    def _read_lines(self) -> list[Line]:
        tournament = self.tournament
        fixtures = list(tournament.fixtures.in_order())
        running.count_matches([each for each in fixtures if not each.decided_by], self.entries)
        stalled = Counter[int | None](tournament.stalled_pairs().values_list("series", flat=True))
        lines, met = [], set()
        for fixture in fixtures:
            entries, meeting = list(map(self.entry, fixture.players)), frozenset(fixture.players)
            rematch = tournament.is_duel and meeting in met
            lines.append(Line(fixture, tournament, entries, stalled[fixture.series_id], rematch))
            met.add(meeting)
        return lines


def figure(value: float | None, tournament: Tournament) -> str:
    """Points, or a score."""
    if value is None:
        return "–"
    return halves(value) if tournament.is_duel else f"{value:,.2f}".removesuffix(".00")


def halves(points: float) -> str:
    """3.5 as 3½, and 0.25 as ¼."""
    whole, quarters = divmod(round(4 * points), 4)
    return f"{whole or ''}{['', '¼', '½', '¾'][quarters]}" or "0"
