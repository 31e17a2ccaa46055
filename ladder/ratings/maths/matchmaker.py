"""Which ladder pairs to play next.

It is a lottery, so it needs no memory and two schedulers may hold it at once. Each version that
needs matches is due a share of the workers' time, and holds that share divided by the length of
its pairs in tickets. The winner then draws a rival.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ladder.ratings.maths.fit import Flags, Floats
from ladder.ratings.maths.prospects import Entrant, Prospects

# A version is new for this many matches or this much of its own time, whichever ends first,
# and new versions are due this much of the workers' time on top of their owners' shares.
NEW_MATCHES = 300
NEW_SECONDS = 30
NEW_SHARE = 0.8

# In seconds: what the referee adds to a pair, and the pair in which room is counted.
OVERHEAD = 0.04
QUICK_PAIR = 0.1

# A rival that teaches twice as much in a second is drawn four times as often. Until a version has
# this many matches its choice is looser: pairing closely on rough ratings stretches the scale.
CHOOSY_MATCHES = 60
# A rival is avoided as it nears this share of the matches of either version.
RIVAL_SHARE = 0.5
# A version may have this many pairs open, and as many again as it has played.
FIRST_PAIRS = 8

Pairing = tuple[Entrant, Entrant]


@dataclass(frozen=True)
class OpenPair:
    """A ladder pair that is queued or running."""

    entrants: Pairing
    running: bool


def choose_pairs(
    ladders: Sequence[Prospects],
    open_pairs: Sequence[OpenPair],
    *,
    room: int,
    rng: np.random.Generator,
) -> list[Pairing]:
    """At most `room` pairs to queue, in order. A pair longer than QUICK_PAIR counts as several."""
    backlog = _Backlog(open_pairs, room)
    seekers = [seeker for ladder in ladders for seeker in _seekers(ladder)]
    tickets = _time_shares(seekers) / [seeker.pair_seconds for seeker in seekers]
    # Even the slowest version gets its very first pair at once.
    debuts = [at for at, seeker in enumerate(seekers) if backlog.is_debut(seeker)]
    chosen = []
    while backlog.room > 0 and tickets.any():
        winner = debuts.pop() if debuts else _draw(tickets, rng)
        seeker = seekers[winner]
        odds = seeker.odds * backlog.free_rivals(seeker)
        # Rivals that are busy are waited for, rather than replaced with far worse ones.
        if backlog.admits(seeker) and odds.sum() > 0.01:
            pairing = seeker.entrant, seeker.rivals[_draw(odds, rng)]
            backlog.add(pairing, running=False)
            chosen.append(pairing)
        else:
            tickets[winner] = 0
    return chosen


@dataclass(frozen=True)
class _Seeker:
    """A version that needs matches, and the odds of each rival."""

    entrant: Entrant
    matches: float
    rivals: Sequence[Entrant]
    slow_rivals: Flags
    odds: Floats
    pair_seconds: float

    @property
    def is_new(self) -> bool:
        return self.matches < NEW_MATCHES and self.matches * _seconds(self.entrant) < NEW_SECONDS


def _seekers(ladder: Prospects) -> list[_Seeker]:
    rows = np.flatnonzero(ladder.needy)
    seconds = np.array([_seconds(entrant) for entrant in ladder.entrants])
    cost = 2 * (seconds[rows, None] + seconds) + OVERHEAD
    choosiness = np.clip(ladder.matches[rows, None] / CHOOSY_MATCHES, 0.25, 1)
    worth = ladder.lesson[rows] ** choosiness / cost
    # The 4 keeps a version's first pair from counting as all of its matches.
    share = ladder.met[rows] / (np.minimum(ladder.matches[rows, None], ladder.matches) + 4)
    variety = np.maximum(1 - share / RIVAL_SHARE, 0.02)
    odds = worth**2 * variety
    odds /= odds.sum(axis=1, keepdims=True)
    slow = np.array([entrant.is_slow for entrant in ladder.entrants])
    return [
        _Seeker(ladder.entrants[row], ladder.matches[row], ladder.entrants, slow, own, own @ costs)
        for row, own, costs in zip(rows.tolist(), odds, cost, strict=True)
    ]


def _time_shares(seekers: Sequence[_Seeker]) -> Floats:
    def evenly(among: Sequence[bool]) -> Floats:
        """The same for each owner, split between that owner's versions."""
        owners = [seeker.entrant.owner for seeker in seekers]
        versions = Counter(owner for owner, counts in zip(owners, among, strict=True) if counts)
        parts: Floats = np.array([versions[owner] * len(versions) for owner in owners])
        return np.array(among, dtype=np.float64) / np.maximum(parts, 1)

    new = evenly([seeker.is_new for seeker in seekers])
    return NEW_SHARE * new + (1 - NEW_SHARE) * evenly([True] * len(seekers))


class _Backlog:
    """The open pairs. They are played in order, so they must never add up to a long wait."""

    def __init__(self, open_pairs: Sequence[OpenPair], room: int) -> None:
        # The caller took one off the room for each open pair; `add` weighs them instead.
        self.room: float = room + len(open_pairs)
        self._pairs: Counter[int] = Counter()
        self._slow_owners: set[int] = set()
        self._slow_places = max(1, sum(pair.running for pair in open_pairs) // 2)
        for pair in open_pairs:
            self.add(pair.entrants, running=pair.running)

    def add(self, pairing: Pairing, *, running: bool) -> None:
        self._pairs.update(entrant.id for entrant in pairing)
        if slow := [entrant.owner for entrant in pairing if entrant.is_slow]:
            self._slow_owners.update(slow)
            self._slow_places -= not running
        seconds = 2 * sum(map(_seconds, pairing)) + OVERHEAD
        self.room -= 1 if slow or running else max(1, seconds / QUICK_PAIR)

    def is_debut(self, seeker: _Seeker) -> bool:
        return not seeker.matches and not self._pairs[seeker.entrant.id]

    def admits(self, seeker: _Seeker) -> bool:
        if seeker.entrant.is_slow and not self._may_be_slow(seeker.entrant):
            return False
        return self._pairs[seeker.entrant.id] < FIRST_PAIRS + seeker.matches / 2

    def free_rivals(self, seeker: _Seeker) -> Flags:
        free = ~seeker.slow_rivals
        for index in np.flatnonzero(seeker.slow_rivals).tolist():
            free[index] = self._may_be_slow(seeker.rivals[index])
        return free

    def _may_be_slow(self, entrant: Entrant) -> bool:
        return self._slow_places > 0 and entrant.owner not in self._slow_owners


def _seconds(entrant: Entrant) -> float:
    """An unknown speed is drawn as if quick, so that it is soon known, but limited as if slow."""
    return entrant.seconds or 0.0


def _draw(odds: Floats, rng: np.random.Generator) -> int:
    edges = odds.cumsum()
    return int(edges.searchsorted(rng.random() * edges[-1], side="right"))
