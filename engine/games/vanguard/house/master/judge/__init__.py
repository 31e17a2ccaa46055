"""The chance of winning Vanguard, as a seat can work it out."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.games.vanguard import ARMY, COLUMNS

from .net import ARRIVED, DEAD, LANES, RANK, SIDE, TURNED, UNKNOWN, Boards, Floats, Ints, lanes_of

RANKS = {rank: number for number, rank in enumerate(ARMY)}
BITS = 1 << np.arange(LANES)

# Every advance, as the orders that it adds to each lane: first the pairs, then the single orders.
PAIRS = [*combinations_with_replacement(range(LANES), 2)]
ADVANCES = np.array([np.bincount(each, minlength=LANES) for each in [*PAIRS, *zip(range(LANES))]])
ONE, OTHER = np.array(PAIRS).T

View = Mapping[str, Any]
Gains = tuple[int, ...]


def worths(view: View, actions: Sequence[str]) -> dict[str, float]:
    """The acting seat's chance after each action, looking through the next roll."""
    if view["phase"] == "setup":
        placed = [piece["rank"] for piece in view["mine"]]
        return {action: set_up_worth([*placed, action.split()[2]]) for action in actions}
    outlook = _outlook(board_of(view["mine"], view["enemy"]).tobytes())
    if view["phase"] == "decide":
        [(roll, stop)] = outlook.roll_or_stop([tuple(gains_of(view))])
        return {"roll": roll, "stop": stop}
    options = outlook.roll_or_stop([tuple(gains_of(view, action)) for action in actions])
    return dict(zip(actions, map(max, options), strict=True))


class Outlook:
    """One turn, as the mover sees it."""

    def __init__(self, board: Ints) -> None:
        self._board, self._rooms = Boards(board[None], blind=True), rooms_of(board[None])
        self._known: dict[Gains, tuple[float, float]] = {}

    def roll_or_stop(self, options: list[Gains]) -> list[tuple[float, float]]:
        """For each set of markers, the mover's chance if it rolls on and if it stops."""
        if new := [gains for gains in options if gains not in self._known]:
            gains = np.array(new)
            rolls, stops = self._through_a_roll(gains), self._stop(gains)
            self._known |= zip(new, zip(rolls.tolist(), stops.tolist(), strict=True), strict=True)
        return [self._known[gains] for gains in options]

    def _stop(self, gains: Ints) -> Floats:
        return self._board.after(np.zeros(len(gains), int), gains)

    def _through_a_roll(self, gains: Ints) -> Floats:
        """The best advance after each roll, by the odds of that roll."""
        allowed = allowed_advances(self._rooms, gains)
        line, advance = np.nonzero(allowed)
        table = np.full(allowed.shape, -1.0)
        if len(line):
            after = gains[line] + ADVANCES[advance]
            rolling_on = after_roll(self._board, self._rooms, np.zeros(len(line), int), after)
            table[line, advance] = np.maximum(rolling_on, self._stop(after))
        pairs, alone = np.hsplit(table, [len(PAIRS)])
        by_split = np.where(pairs >= 0, pairs, np.maximum(alone[:, ONE], alone[:, OTHER]))
        splits, odds = _throws()
        best = by_split[:, splits].max(axis=2)
        return np.asarray(np.where(best >= 0, best, self._board.after_bust) @ odds)


@lru_cache(maxsize=2)
def _outlook(board: bytes) -> Outlook:
    return Outlook(np.frombuffer(board, int).reshape(LANES, 2, 4))


@cache
def _throws() -> tuple[Ints, Floats]:
    """Each different throw's three splits, as numbers of `PAIRS`, and its chance."""
    number = {pair: at for at, pair in enumerate(PAIRS)}
    throws = Counter(tuple(sorted(dice)) for dice in product(range(6), repeat=4))
    sums = [[(a + b, c + d), (a + c, b + d), (a + d, b + c)] for a, b, c, d in throws]
    splits = [[number[min(split), max(split)] for split in each] for each in sums]
    return np.array(splits), np.array([*throws.values()]) / 6**4


def allowed_advances(rooms: Ints, gains: Ints) -> NDArray[np.bool_]:
    """For each set of markers, which of `ADVANCES` it could take."""
    takes, new = usable(rooms, gains), (gains == 0).astype(int)
    free = 3 - np.count_nonzero(gains, axis=1)[:, None]
    fits = np.where(ONE == OTHER, (rooms - gains)[:, ONE] > 1, new[:, ONE] + new[:, OTHER] <= free)
    return np.hstack([takes[:, ONE] & takes[:, OTHER] & fits, takes])


def after_roll(boards: Boards, rooms: Ints, board: Ints, gains: Ints) -> Floats:
    """The mover's chance if it rolls on from each set of markers."""
    safe, bust = safe_chances(), boards.after_bust[board]
    on = boards.after(board, gains, safe[((gains > 0) & (gains < rooms[board])) @ BITS])
    chance: Floats = bust + safe[usable(rooms[board], gains) @ BITS] * (on - bust)
    return chance


def usable(rooms: Ints, gains: Ints) -> Ints:
    """Which lanes would take an order."""
    free = np.count_nonzero(gains, axis=1)[:, None] < 3
    lanes: Ints = (gains < rooms) & (free | (gains > 0))
    return lanes


@cache
def safe_chances() -> Floats:
    """For each set of lanes, by its bits, the chance that a roll has an order for one of them."""
    dice = np.array([*product(range(6), repeat=4)])
    sums = [1 << dice[:, a] + dice[:, b] for a in range(4) for b in range(a)]
    offers, ways = np.unique(np.bitwise_or.reduce(sums), return_counts=True)
    chances: Floats = (np.arange(1 << LANES)[:, None] & offers > 0) @ ways / len(dice)
    return chances


def rooms_of(boards: Ints) -> Ints:
    return lanes_of(boards).room(0).reshape(-1, LANES)


def gains_of(view: View, action: str = "") -> list[int]:
    """The markers in a view, after the orders of an `advance` if one is given."""
    gains = [0] * LANES
    for marker in view["markers"]:
        gains[marker["column"] - COLUMNS[0]] = marker["gain"]
    for column in action.split()[1:]:
        gains[int(column) - COLUMNS[0]] += 1
    return gains


def board_of(mine: Sequence[View], enemy: Sequence[View]) -> Ints:
    """The board with these pieces of two views, from the side of the first."""
    lanes: dict[int, list[int]] = {column: [] for column in COLUMNS}
    for side, army in enumerate((mine, enemy)):
        for piece in army:
            rank = TURNED if piece["turned"] else RANKS.get(piece["rank"], UNKNOWN)
            at = {"arrived": ARRIVED, "dead": DEAD}.get(piece["status"], piece["progress"])
            lanes[piece["column"]] += (side, rank, at, piece["revealed"])
    return np.array([*lanes.values()]).reshape(LANES, 2, 4)


def worlds_of(view: View) -> Ints:
    """Boards that agree with a view. Over them all, each hidden piece has each hidden rank."""
    board = board_of(view["mine"], view["enemy"])
    hidden = np.flatnonzero(board[:, 1, RANK] == UNKNOWN)
    if not len(hidden):
        return board[None]
    deals = _deals(tuple(view["enemy_hidden"][rank] for rank in ARMY))
    worlds = np.repeat(board[None], len(deals), axis=0)
    worlds[:, hidden, 1, RANK] = deals
    return worlds


@cache
def _deals(counts: tuple[int, ...]) -> Ints:
    """Two shuffles of these ranks, each in all of its rotations."""
    ranks, rng = np.repeat(range(len(counts)), counts).tolist(), random.Random(0)
    shuffles = [rng.sample(ranks, len(ranks)) for _ in range(2)]
    return np.array([each[n:] + each[:n] for each in shuffles for n in range(len(each))])


def set_up_worth(placed: Sequence[str]) -> float:
    """A seat's chance with these ranks in its first columns, and the rest placed at their best."""
    so_far = sum(_place_worths()[lane][RANKS[rank]] for lane, rank in enumerate(placed))
    left = tuple(count - placed.count(rank) for rank, count in ARMY.items())
    return 0.5 + so_far + _best_of(left)


@cache
def _best_of(left: tuple[int, ...]) -> float:
    options = [
        _place_worths()[-sum(left)][rank] + _best_of((*left[:rank], count - 1, *left[rank + 1 :]))
        for rank, count in enumerate(left)
        if count
    ]
    return max(options, default=0.0)


@cache
def _place_worths() -> list[list[float]]:
    """What each rank in each lane adds to a seat's chance, fitted to many random set-ups.

    Each meets an enemy in all of its rotations, so that no rank is lucky in whom it faces.
    """
    rng, enemies = random.Random(0), _deals(tuple(ARMY.values()))[:LANES]
    own = np.array([rng.sample(enemies[0].tolist(), LANES) for _ in range(100)])
    boards = np.zeros((len(own), len(enemies), LANES, 2, 4), int)
    boards[..., 1, SIDE], boards[..., 0, RANK], boards[..., 1, RANK] = 1, own[:, None], enemies
    chances = Boards(boards.reshape(-1, LANES, 2, 4), blind=False).after_bust
    means = chances.reshape(len(own), -1).mean(axis=1)
    # The board is the same in a mirror.
    placed = np.eye(len(ARMY))[np.vstack([own, own[:, ::-1]])].reshape(2 * len(own), -1)
    fit = np.linalg.lstsq(placed, np.tile(means - means.mean(), 2))[0]
    table: list[list[float]] = fit.reshape(LANES, -1).tolist()
    return table
