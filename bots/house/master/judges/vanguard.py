"""The chance of winning Vanguard, as a seat can work it out."""

import random
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from engine import Turn
from engine.games.vanguard import ARMY, COLUMNS

from .net import Floats, Ints
from .vanguard_net import ARRIVED, DEAD, LANES, RANK, TURNED, UNKNOWN, Boards, lanes_of

WHIM = 0.002  # how much of its chance `master` gives up, at each piece, to vary its set-up

RANKS = {rank: number for number, rank in enumerate(ARMY)}
BITS = 1 << np.arange(LANES)

View = Mapping[str, Any]
Gains = tuple[int, ...]


def choose(turn: Turn) -> str:
    found = worths(turn.view, turn.actions)
    if turn.view["phase"] == "setup":
        return max(found, key=lambda action: found[action] + WHIM * random.expovariate(1))
    return max(found, key=found.__getitem__)


def worths(view: View, actions: Sequence[str]) -> dict[str, float]:
    """The acting seat's chance after each action, averaged over what the hidden ranks may be."""
    if view["phase"] == "setup":
        placed = [piece["rank"] for piece in view["mine"]]
        return {action: set_up_worth([*placed, action.split()[2]]) for action in actions}
    outlook = _outlook(worlds_of(view).tobytes())
    if view["phase"] == "decide":
        [(roll, stop)] = outlook.roll_or_stop([tuple(gains_of(view))])
        return {"roll": roll, "stop": stop}
    options = outlook.roll_or_stop([tuple(gains_of(view, action)) for action in actions])
    return dict(zip(actions, map(max, options), strict=True))


class Outlook:
    """One turn, over the boards that the mover cannot tell apart."""

    def __init__(self, worlds: Ints) -> None:
        self._boards, self._rooms = Boards(worlds, blind=False), rooms_of(worlds)
        self._known: dict[Gains, tuple[float, float]] = {}

    def roll_or_stop(self, options: list[Gains]) -> list[tuple[float, float]]:
        """For each set of markers, the mover's chance if it rolls on and if it stops."""
        if new := [gains for gains in options if gains not in self._known]:
            worlds = len(self._rooms)
            board, gains = np.tile(np.arange(worlds), len(new)), np.repeat(new, worlds, axis=0)
            roll = after_roll(self._boards, self._rooms, board, gains)
            means = np.reshape([roll, self._boards.after(board, gains)], (2, -1, worlds)).mean(
                axis=2
            )
            self._known |= zip(new, map(tuple, means.T.tolist()), strict=True)
        return [self._known[gains] for gains in options]


@lru_cache(maxsize=2)
def _outlook(worlds: bytes) -> Outlook:
    return Outlook(np.frombuffer(worlds, int).reshape(-1, LANES, 2, 4))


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
    """What each rank in each lane adds to a seat's chance, fitted to many random set-ups."""
    army, rng = np.repeat(range(len(ARMY)), [*ARMY.values()]).tolist(), random.Random(0)
    ranks = np.array([[rng.sample(army, LANES) for _ in range(2)] for _ in range(600)])
    boards = np.zeros((len(ranks), LANES, 2, 4), int)
    boards[:, :, 1, 0], boards[:, :, :, RANK] = 1, ranks.transpose(0, 2, 1)
    chances = Boards(boards, blind=False).after_bust
    placed = np.eye(len(ARMY))[ranks].reshape(len(ranks), 2, -1)
    fit = np.linalg.lstsq(placed[:, 0] - placed[:, 1], chances - chances.mean())[0]
    table: list[list[float]] = fit.reshape(LANES, -1).tolist()
    return table
