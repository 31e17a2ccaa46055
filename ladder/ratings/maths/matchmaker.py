"""Which ladder pairs to play next.

It is a lottery, so it needs no memory and two schedulers may hold it at once. Each version that
needs matches is due a share of the workers' time, and holds that share divided by the length of
its pairs in tickets. The winner then draws its rivals. The scheduler runs it, so it loads no scipy.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ladder.matches.durations import pair_seconds
from ladder.ratings.maths.arrays import Flags, Floats, Ints

# A version is new for this many matches or this much of its own time, whichever ends first,
# and new versions are due this much of the workers' time on top of their owners' shares.
NEW_MATCHES = 300
NEW_SECONDS = 30
NEW_SHARE = 0.8
# The order of the top places matters most, so those who may hold them get this much of the time.
TOP_PLACES = 10
TOP_SHARE = 0.6

# In seconds: the pair in which room is counted, and the time for one match past which a version
# is slow.
QUICK_PAIR = 0.1
SLOW_MATCH = 0.5
# An owner may have one slow pair open, and another for each so many slots that are busy.
SLOTS_A_SLOW_PAIR = 4

# A rival that teaches twice as much in a second is drawn four times as often. Until a version has
# this many matches its choice is looser: pairing closely on rough ratings stretches the scale.
CHOOSY_MATCHES = 60
# A version may have this many pairs open, and as many again as it has played.
FIRST_PAIRS = 8
# The rivals that are free must hold this much of the odds for the first seat, and for a later one.
LEAST_ODDS = 0.01
LEAST_ODDS_LATER = 0.001


@dataclass(frozen=True)
class Competitor:
    """A version, with what the ladder needs to know of it."""

    id: int
    owner: int
    seconds: float | None  # its share of one match's time, once that is known
    house: bool = False

    @property
    def side(self) -> int:
        """Versions of one side never meet, and no result between them counts.

        An owner's bots are one side, but each of the house's is a side of its own.
        """
        return -1 - self.id if self.house else self.owner

    @property
    def is_slow(self) -> bool:
        return self.seconds is None or self.seconds > SLOW_MATCH


# One for each seat, the version that asked for the pair first.
Lineup = tuple[Competitor, ...]


@dataclass(frozen=True)
class Prospects:
    """What a fit tells the matchmaker. Each array has a row for each competitor."""

    competitors: Sequence[Competitor]
    seats: int
    matches: Floats
    needs_matches: Flags
    top_chance: Floats  # of belonging in the top places; 0 once its rating is sure
    rivals: Ints  # the rows of those that it may meet; the next two tables have the same columns
    variety: Floats  # up to 1, and less for a rival whose owner it meets much
    information_gain: Floats  # the share of its variance that a pair with that rival would remove


@dataclass(frozen=True)
class OpenPair:
    """A ladder pair that is queued or running."""

    competitors: Lineup
    running: bool


def choose_pairs(
    ladders: Sequence[Prospects],
    open_pairs: Sequence[OpenPair],
    *,
    room: int,
    rng: np.random.Generator,
) -> list[Lineup]:
    """At most `room` pairs to queue, in order. A pair longer than QUICK_PAIR counts as several."""
    backlog = _Backlog(open_pairs, room)
    seekers = [seeker for ladder in ladders for seeker in _seekers(ladder)]
    if any(seeker.is_new and not seeker.competitor.is_slow for seeker in seekers):
        # Someone is watching for that rating, and one such pair would hold a slot for seconds.
        seekers = [s for s in seekers if not (s.competitor.house and s.competitor.is_slow)]
    if not seekers:
        return []
    tickets = _time_shares(seekers) / [seeker.pair_seconds for seeker in seekers]
    # Even the slowest version gets its very first pair at once.
    debuts = [at for at, seeker in enumerate(seekers) if backlog.is_debut(seeker)]
    chosen = []
    while backlog.room > 0 and tickets.any():
        winner = debuts.pop() if debuts else _draw(tickets, rng)
        seeker = seekers[winner]
        if backlog.admits(seeker) and (lineup := _lineup(seeker, backlog, rng)):
            backlog.add(lineup, running=False)
            chosen.append(lineup)
        else:
            tickets[winner] = 0
    return chosen


class _Seeker(NamedTuple):
    """A version that needs matches, and the odds of each of its rivals."""

    ladder: Prospects
    row: int
    slow_rivals: Flags
    sides: Ints
    odds: Floats
    pair_seconds: float

    @property
    def competitor(self) -> Competitor:
        return self.ladder.competitors[self.row]

    @property
    def matches(self) -> float:
        return float(self.ladder.matches[self.row])

    @property
    def is_new(self) -> bool:
        """Never a bot of the house, whose rating nobody is waiting for."""
        seconds = self.matches * _seconds(self.competitor)
        return self.matches < NEW_MATCHES and seconds < NEW_SECONDS and not self.competitor.house

    def rival(self, column: int) -> Competitor:
        return self.ladder.competitors[int(self.ladder.rivals[self.row, column])]


def _lineup(seeker: _Seeker, backlog: "_Backlog", rng: np.random.Generator) -> Lineup | None:
    """No two of one owner. When no rival is left, the house fills the seats."""
    rivals: list[Competitor] = []
    odds, wanted = seeker.odds * backlog.free(seeker), seeker.ladder.seats - 1
    # Rivals that are busy are waited for, rather than replaced with far worse ones.
    while len(rivals) < wanted and odds.sum() > (LEAST_ODDS_LATER if rivals else LEAST_ODDS):
        column = _draw(odds, rng)
        rivals.append(seeker.rival(column))
        odds[seeker.sides == seeker.sides[column]] = 0
    if len(rivals) < wanted:
        house = [each for each in seeker.ladder.competitors if each.house]
        if not (rivals and house):
            return None
        house = [each for each in house if each != seeker.competitor] or house
        house = [each for each in house if not each.is_slow] or house
        rivals += [house[at] for at in rng.integers(len(house), size=wanted - len(rivals))]
    # Rotation alone never changes who sits next to whom.
    order = rng.permutation(wanted) if wanted > 1 else range(wanted)
    return seeker.competitor, *(rivals[at] for at in order)


def _seekers(ladder: Prospects) -> list[_Seeker]:
    rows = np.flatnonzero(ladder.needs_matches & ladder.information_gain.any(axis=1))
    rivals, matches = ladder.rivals[rows], ladder.matches[rows, None]
    seconds = np.array([_seconds(competitor) for competitor in ladder.competitors])
    cost = pair_seconds(seconds[rows, None] + (ladder.seats - 1) * seconds[rivals], ladder.seats)
    choosiness = np.clip(matches / CHOOSY_MATCHES, 0.25, 1)
    worth = ladder.information_gain[rows] ** choosiness / cost
    odds = worth**2 * ladder.variety[rows]
    odds /= odds.sum(axis=1, keepdims=True)
    slow = np.array([competitor.is_slow for competitor in ladder.competitors])[rivals]
    sides = np.array([competitor.side for competitor in ladder.competitors])[rivals]
    columns = rows.tolist(), slow, sides, odds, (odds * cost).sum(axis=1).tolist()
    return [_Seeker(ladder, *each) for each in zip(*columns, strict=True)]


def _time_shares(seekers: Sequence[_Seeker]) -> Floats:
    _, owners = np.unique([seeker.competitor.owner for seeker in seekers], return_inverse=True)
    top_chance = np.array([seeker.ladder.top_chance[seeker.row] for seeker in seekers])

    def shared(*, evenly: Sequence[bool], for_the_top: Sequence[bool]) -> Floats:
        top = TOP_SHARE * _by_owner(owners, top_chance * for_the_top, places=TOP_PLACES)
        return np.asarray(top + (1 - top.sum()) * _by_owner(owners, np.array(evenly), places=1))

    everyone = [True] * len(seekers)
    # A slow version is soon no longer new, but one that may be the best must not wait for the rest.
    little_played = [seeker.matches < NEW_MATCHES for seeker in seekers]
    first = shared(evenly=[seeker.is_new for seeker in seekers], for_the_top=little_played)
    return NEW_SHARE * first + (1 - NEW_SHARE) * shared(evenly=everyone, for_the_top=everyone)


def _by_owner(owners: Ints, claims: Floats, *, places: int) -> Floats:
    """Shares of the time, in which a claim of 1 gets one of that many places at most.

    An owner claims what their best version does, and their versions split it.
    """
    best = np.zeros(len(owners))
    np.maximum.at(best, owners, claims)
    within = claims / np.maximum(np.bincount(owners, claims)[owners], 1e-300)
    return np.asarray(within * best[owners] / max(best.sum(), places))


class _Backlog:
    """The open pairs. They are played in order, so they must never add up to a long wait."""

    def __init__(self, open_pairs: Sequence[OpenPair], room: int) -> None:
        # The caller took one off the room for each open pair; `add` weighs them instead.
        self.room: float = room + len(open_pairs)
        self._pairs: Counter[int] = Counter()
        self._slow_pairs: Counter[int] = Counter()  # by owner
        busy = sum(pair.running for pair in open_pairs)
        self._slow_places, self._slow_each = max(1, busy // 2), 1 + busy // SLOTS_A_SLOW_PAIR
        for pair in open_pairs:
            self.add(pair.competitors, running=pair.running)

    def add(self, lineup: Lineup, *, running: bool) -> None:
        self._pairs.update({competitor.id for competitor in lineup})
        if slow := {competitor.owner for competitor in lineup if competitor.is_slow}:
            self._slow_pairs.update(slow)
            self._slow_places -= not running
        seconds = pair_seconds(sum(map(_seconds, lineup)), len(lineup))
        self.room -= 1 if slow or running else max(1, seconds / QUICK_PAIR)

    def is_debut(self, seeker: _Seeker) -> bool:
        return not seeker.matches and not self._pairs[seeker.competitor.id]

    def admits(self, seeker: _Seeker) -> bool:
        if seeker.competitor.is_slow and not self._may_be_slow(seeker.competitor):
            return False
        return (
            self._pairs[seeker.competitor.id] < FIRST_PAIRS + seeker.matches / seeker.ladder.seats
        )

    def free(self, seeker: _Seeker) -> Flags:
        """Which of its rivals may be booked."""
        free = ~seeker.slow_rivals
        for column in np.flatnonzero(seeker.slow_rivals).tolist():
            free[column] = self._may_be_slow(seeker.rival(column))
        return free

    def _may_be_slow(self, competitor: Competitor) -> bool:
        return self._slow_places > 0 and self._slow_pairs[competitor.owner] < self._slow_each


def _seconds(competitor: Competitor) -> float:
    """An unknown speed is drawn as if quick, so that it is soon known, but limited as if slow."""
    return competitor.seconds or 0.0


def _draw(odds: Floats, rng: np.random.Generator) -> int:
    edges = odds.cumsum()
    return int(edges.searchsorted(rng.random() * edges[-1], side="right"))
