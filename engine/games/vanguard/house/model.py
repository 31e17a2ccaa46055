"""The value model of Vanguard.

Within a turn, a position is worth what the mover will make of it. So the mover is taken to choose
by what it can see, and its choice is then valued with every rank shown.
"""

from collections.abc import Sequence
from itertools import compress
from random import Random

import numpy as np

from engine import State
from engine.turn import View
from engine.value_model import Model, Step

from .. import GAME
from ..facts import ROLLS
from .master import judge
from .master.judge import ADVANCES, ONE, OTHER, PAIRS
from .master.judge.net import Boards, Floats, Ints, flipped

WEIGHT = 0.78  # of the luck: it left the least noise in 2,700 matches of the house bots
DOUBT = 0.01  # the mover may well take an action that looks this much worse than the best
STAND_OFF = 12  # busts in a row, after which the seats may be busting on purpose

ROLL_NUMBER = {step: number for number, step in enumerate(ROLLS)}
ODDS = np.array([roll.ways for roll in ROLLS.values()]) / 6**4
# Whether each roll can be split into each pair.
SPLITS = np.array([[(a + 2, b + 2) in r.splits for r in ROLLS.values()] for a, b in PAIRS], float)


class VanguardModel(Model):
    name = "vanguard-1"
    seconds, gain = 0.03, 1.3  # quick bots gain less than `expert` does

    def values(self, states: Sequence[State]) -> list[float]:
        found = _values([_whole(state) for state in states if _set_up(state.view(0))])
        return [found.pop(0) if _set_up(s.view(0)) else _set_up_value(s) for s in states]

    def outlooks(self, views: Sequence[View]) -> list[float]:
        found = _values([(view, judge.worlds_of(view)) for view in views if _set_up(view)])
        return [found.pop(0) if _set_up(v) else 0.5 + _set_up_lead(v) for v in views]

    def lucks(self, steps: Sequence[Step]) -> list[float]:
        counts = [state.view(0)["busts_in_a_row"] < STAND_OFF for state, _ in steps]
        found = iter(self.whole_lucks([*compress(steps, counts)]))
        return [WEIGHT * next(found) if counted else 0.0 for counted in counts]

    def whole_lucks(self, steps: Sequence[Step]) -> list[float]:
        lucks = np.zeros(len(steps))
        boards: dict[int, Ints] = {}  # by turn
        rolls, markers = [], []
        for number, (state, outcome) in enumerate(steps):
            view = state.view(0)
            if view["phase"] == "first":
                first, second = _openings(_whole(state)[1])[0]
                lucks[number] = (first - second) / (2 if outcome == "first 0" else -2)
            else:
                if view["turn"] not in boards:
                    boards[view["turn"]] = _movers(view, _whole(state)[1])[0]
                rolls.append((number, len(boards) - 1, view["mover"], ROLL_NUMBER[outcome]))
                markers.append(judge.gains_of(view))
        if rolls:
            numbers, board, movers, came = np.array(rolls).T
            values = Turns(np.array([*boards.values()])).after_each_roll(board, np.array(markers))
            lucks[numbers] = (values[range(len(came)), came] - values @ ODDS) * (1 - 2 * movers)
        found: list[float] = lucks.tolist()
        return found

    def worths(self, view: View, actions: Sequence[str]) -> dict[str, float]:
        return judge.worths(view, actions)

    def kind(self, view: View, action: str) -> str:
        return action if view["phase"] == "decide" else str(view["phase"])


MODEL = VanguardModel()


class Turns:
    """The turns that start on some boards. Values are the mover's."""

    def __init__(self, boards: Ints) -> None:
        self._real, self._seen = Boards(boards, blind=False), Boards(boards, blind=True)
        self._rooms = judge.rooms_of(boards)

    def after_roll(self, board: Ints, gains: Ints) -> Floats:
        return judge.after_roll(self._real, self._rooms, board, gains)

    def weigh(self, board: Ints, gains: Ints) -> tuple[Floats, Floats]:
        """What each set of markers seems to be worth, before rolling or stopping, and is worth."""
        seems = judge.after_roll(self._seen, self._rooms, board, gains)
        real = self.after_roll(board, gains)
        # Hardly anyone stops while a roll is all but safe.
        risky = judge.safe_chances()[judge.usable(self._rooms[board], gains) @ judge.BITS] < 0.97
        if risky.any():
            stop = self._seen.after(board[risky], gains[risky])
            stops = 0.5 + 0.5 * np.tanh((stop - seems[risky]) / (2 * DOUBT))
            real[risky] += stops * (self._real.after(board[risky], gains[risky]) - real[risky])
            seems[risky] = np.maximum(seems[risky], stop)
        return seems, real

    def after_each_roll(self, board: Ints, gains: Ints) -> Floats:
        """For each set of markers, the value after each of the 126 rolls."""
        allowed = judge.allowed_advances(self._rooms[board], gains)
        both, (line, advance) = allowed[:, : len(PAIRS)], np.nonzero(allowed)
        seems, real = self.weigh(board[line], gains[line] + ADVANCES[advance])

        def by_roll(of_advances: Floats) -> Floats:
            """Summed over the advances that each roll allows."""
            table = np.zeros((len(gains), len(ADVANCES)))
            table[line, advance] = of_advances
            pairs, alone = np.hsplit(table, [len(PAIRS)])
            return np.asarray(np.where(both, pairs, alone[:, ONE] + alone[:, OTHER]) @ SPLITS)

        appeal = _appeal(seems)
        total, values = by_roll(appeal), self._real.after_bust[board, None].repeat(len(ODDS), 1)
        return np.divide(by_roll(appeal * real), total, out=values, where=total > 0)


def _appeal(seems: Floats) -> Floats:
    """The mover takes each action in proportion to this."""
    return np.asarray(np.exp(seems / DOUBT))


def _values(moments: Sequence[tuple[View, Ints]]) -> list[float]:
    """Seat 0's chance in each view, averaged over boards that are from its seat's side."""
    found = [0.0] * len(moments)
    turns: dict[int, list[int]] = {}
    for number, (view, boards) in enumerate(moments):
        if view["phase"] == "first":
            mine = _openings(boards).mean()
            found[number] = float(1 - mine if view["seat"] else mine)
        else:
            turns.setdefault(hash(_movers(view, boards).tobytes()), []).append(number)
    for numbers in turns.values():
        boards = _movers(*moments[numbers[0]])
        views = [moments[number][0] for number in numbers]
        for number, view, value in zip(numbers, views, _in_turn(boards, views), strict=True):
            found[number] = 1 - value if view["mover"] else value
    return found


def _in_turn(boards: Ints, views: Sequence[View]) -> list[float]:
    """The mover's chance in each of these views, which all have the same boards."""
    options = [_options(view) for view in views]
    gains = np.repeat([each for listed in options for each in listed], len(boards), axis=0)
    board, turns = np.arange(len(gains)) % len(boards), Turns(boards)
    starts = np.cumsum([0, *map(len, options[:-1])])
    seems, real = (each.reshape(-1, len(boards)) for each in turns.weigh(board, gains))
    appeal = _appeal(seems)
    chosen = np.add.reduceat(appeal * real, starts) / np.add.reduceat(appeal, starts)
    rolled = turns.after_roll(board, gains).reshape(-1, len(boards))[starts]
    start = 1 - Boards(flipped(boards), blind=False).after_bust
    return [
        float((choice if view["phase"] != "dice" else roll if view["markers"] else start).mean())
        for view, choice, roll in zip(views, chosen, rolled, strict=True)
    ]


def _options(view: View) -> list[list[int]]:
    if view["phase"] != "advance":
        return [judge.gains_of(view)]
    return [judge.gains_of(view, a) for a in GAME.state_from_view(view, Random(0)).actions()]


def _openings(boards: Ints) -> Floats:
    """For each board, its side's chance if it starts, and if the enemy does."""
    starts = 1 - Boards(flipped(boards), blind=False).after_bust
    return np.column_stack([starts, Boards(boards, blind=False).after_bust])


def _whole(state: State) -> tuple[View, Ints]:
    """Seat 0's view, and the true board."""
    view = state.view(0)
    return view, judge.board_of(view["mine"], state.view(1)["mine"])[None]


def _movers(view: View, boards: Ints) -> Ints:
    return boards if view["mover"] == view["seat"] else flipped(boards)


def _set_up(view: View) -> bool:
    return bool(view["phase"] != "setup")


def _set_up_lead(view: View) -> float:
    """What this seat's set-up so far adds to seat 0's chance, against the best set-up."""
    placed = [piece["rank"] for piece in view["mine"]]
    return (judge.set_up_worth(placed) - judge.set_up_worth([])) * (-1 if view["seat"] else 1)


def _set_up_value(state: State) -> float:
    return 0.5 + _set_up_lead(state.view(0)) + _set_up_lead(state.view(1))
