"""Vanguard's boards as the net takes them, many at a time.

A board is an array [lane, piece, field] from the side of the mover, whose piece comes first.
Markers are an array of each lane's gain.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games.vanguard import LENGTHS

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

with np.load(Path(__file__).with_name("weights.npz")) as stored:
    NET = {name: stored[name].astype(np.float32) for name in stored}

SIDE, RANK, AT, SHOWN = range(4)  # a piece's fields
GENERAL, CAPTAIN, SERGEANT, SOLDIER, TRAITOR, TURNED, UNKNOWN = range(7)
ARRIVED, DEAD = 14, 15  # in place of a piece's progress
POINTS = np.array([4, 3, 2, 1, -1, 1, 2])
LENGTH = np.array([*LENGTHS.values()])
LANES = len(LENGTH)

# Where each kind of feature starts among the net's rows. Row 0 is for no duel, or no marker.
PIECE, DUEL, MARKER, MARCHING, HOME, ALIVE, ROLL = np.cumsum(
    [1, 2 * 6 * 7 * 16, 2 * 3 * 5 * 7 * 8, 6 * 6 * 5 * 4, 144, 16 * 25, 2 * 25]
)
# What an arrived piece scores: the general, points, officers and pieces, as digits of one number.
SCORES = POINTS * 4096 + np.array([4096 + 4, 3, 2, 0, 0, 0, 0]) * 64 + 1


class Lanes(NamedTuple):
    """Any number of lanes. Each field but the last is an array [piece, lane]."""

    side: Ints
    rank: Ints
    at: Ints
    shown: Ints
    length: Ints

    def room(self, side: int) -> Ints:
        """The spaces ahead of that side's rear marching piece."""
        rear: Ints = np.where(self.side == side, self.at, DEAD).min(axis=0)
        room: Ints = np.maximum(self.length - rear, 0)
        return room

    def gap(self) -> Ints:
        """The spaces between two enemies that may yet meet; negative if they cannot."""
        may_meet = (self.side[0] != self.side[1]) & (self.at.max(axis=0) < ARRIVED)
        return np.where(may_meet, self.length + 1 - self.at[0] - self.at[1], -1)

    def moved(self, gain: Ints) -> "Lanes":
        """With the mover's pieces moved up. One that lands on an enemy has not fought yet."""
        at = self.at + gain * ((self.side == 0) & (self.at < ARRIVED))
        home = (at >= self.length) & (self.at < ARRIVED) & (self.gap() != gain)
        return self._replace(at=np.where(home, ARRIVED, at))

    def fought(self) -> "Lanes":
        lead, meet = POINTS[self.rank] - POINTS[self.rank[::-1]], self.gap() == 0
        turns = meet & (lead < 0) & (self.rank == TRAITOR)
        at = np.where(turns, self.at[::-1], self.at + lead)
        at = np.where((lead > 0) | turns, np.where(at >= self.length, ARRIVED, at), DEAD)
        rank, shown = np.where(turns, TURNED, self.rank), self.shown | meet
        return Lanes(self.side ^ turns, rank, np.where(meet, at, self.at), shown, self.length)


def lanes_of(boards: Ints) -> Lanes:
    side, rank, at, shown = np.ascontiguousarray(boards.reshape(-1, 2, 4).T)
    return Lanes(side, rank, at, shown, np.tile(LENGTH, len(boards)))


def flipped(boards: Ints) -> Ints:
    """The same boards from the other side."""
    return np.asarray(boards[:, :, ::-1] ^ np.array([1, 0, 0, 0]))


def sum_of(rows: Ints) -> Floats:
    """For each line of row numbers, the sum of those rows of the net."""
    total: Floats = NET["rows"].take(rows[:, 0], axis=0)
    for column in rows.T[1:]:
        total += NET["rows"].take(column, axis=0)
    return total


def chance_from(sums: Floats, fractions: Floats) -> Floats:
    """The rest of the net, from each position's sum of rows. This uses up `sums`."""
    sums += fractions.astype(np.float32) @ NET["dense"]
    sums += NET["bias"]
    hidden = np.maximum(sums, 0, out=sums) @ NET["middle"] + NET["middle_bias"]
    log_odds = np.maximum(hidden, 0, out=hidden) @ NET["last"] + NET["last_bias"]
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds.astype(float) / 2))


class Boards:
    """Some boards, with the enemy's hidden ranks shown, or `blind`: as the mover sees them."""

    def __init__(self, boards: Ints, *, blind: bool) -> None:
        self._blind, self._lanes = blind, lanes_of(boards)
        rows, self._totals = self._describe(self._lanes, np.zeros_like(self._lanes.length))
        self._sums = sum_of(rows)
        self._board_sums = self._sums.reshape(len(boards), LANES, -1).sum(axis=1)
        self._board_totals = self._totals.reshape(len(boards), LANES, -1).sum(axis=1)

    @cached_property
    def after_bust(self) -> Floats:
        """The mover's chance on each board if its turn ends as it began."""
        return self._chance(self._board_sums.copy(), self._board_totals, None)

    def after(self, board: Ints, gains: Ints, safe: Floats | None = None) -> Floats:
        """The mover's chance if it stops with each set of markers, on the board of that number.

        With `safe`, the chance that a roll moves one of those markers, it rolls on instead, and
        does not bust at once.
        """
        marked = np.argsort(gains == 0, axis=1, kind="stable")[:, :3]
        gain = np.take_along_axis(gains, marked, axis=1)
        # Many markers are alike, so each is described once.
        keys, which = np.unique((board[:, None] * LANES + marked) * 16 + gain, return_inverse=True)
        lane, step = np.divmod(keys, 16)
        moved = Lanes(*(field[..., lane] for field in self._lanes)).moved(step)
        if safe is None and not self._blind:
            moved = moved.fought()
        rows, totals = self._describe(moved, step * (safe is not None))
        sums = sum_of(rows) - self._sums[lane]
        totals -= self._totals[lane]
        all_sums, all_totals = self._board_sums[board], self._board_totals[board]
        for marker in which.reshape(-1, 3).T:
            all_sums += sums.take(marker, axis=0)
            all_totals += totals.take(marker, axis=0)
        if safe is None:
            return self._chance(all_sums, all_totals, None)
        roll = np.count_nonzero(gain, axis=1) * 17 + (16 * safe + 0.01).astype(int)
        return self._chance(all_sums, all_totals, roll)

    def _describe(self, lanes: Lanes, gain: Ints) -> tuple[Ints, Floats]:
        """Each lane's four rows, and what it adds to the totals that `_chance` unpacks."""
        side, rank, at, shown, length = lanes
        if self._blind:
            rank = np.where(side > shown, UNKNOWN, rank)
        size, gap, rooms = (length - 3) // 2, lanes.gap(), np.array([lanes.room(0), lanes.room(1)])
        pieces = PIECE + ((side * 6 + size * (at < ARRIVED)) * 7 + rank) * 16 + at
        duel = ((((gain > 0) * 3 + size // 2) * 5 + rank[0]) * 7 + rank[1]) * 8 + np.minimum(gap, 7)
        carried = np.where((rank == TURNED).any(axis=0), TURNED, rank[0])
        marker = ((size * 6 + carried) * 5 + np.minimum(gain, 5) - 1) * 4 + np.minimum(rooms[0], 3)
        rows = [*pieces, (gap >= 0) * (DUEL + duel), (gain > 0) * (MARKER + marker)]
        sign = 1 - 2 * side
        totals = [
            *(rooms > 0),
            *((rooms > 0) * ((rooms + 0.6) / (size + 1)) ** 2),
            ((rank == GENERAL) * np.maximum(1, at - 12) * (4 - 3 * side)).sum(axis=0),
            (sign * POINTS[rank] * (at == ARRIVED)).sum(axis=0),
            (sign * POINTS[rank] * (at != DEAD)).sum(axis=0),
            (sign * SCORES[rank] * (at == ARRIVED)).sum(axis=0),
        ]
        return np.array(rows).T, np.array(totals, float).T.copy()

    def _chance(self, sums: Floats, totals: Floats, roll: Ints | None) -> Floats:
        mine, enemy, _, _, generals, home, alive, score = totals.T.astype(int)
        roads = np.maximum(totals[:, 2:4], 0)
        for row in (
            MARCHING + mine * 12 + enemy,
            HOME + generals * 25 + np.clip(home, -12, 12) + 12,
            ALIVE + self._blind * 25 + np.clip(alive, -12, 12) + 12,
            ROLL + (0 if roll is None else roll),
        ):
            sums += NET["rows"].take(row, axis=0)
        race = 2 * (roads[:, 0] - roads[:, 1]) / (roads[:, 0] + roads[:, 1] + 0.1)
        chance = chance_from(sums, np.column_stack([np.sqrt(roads) / 4, race]))
        if self._blind or roll is not None:
            return chance
        return np.where(mine * enemy, chance, (np.sign(score) + 1) / 2)
