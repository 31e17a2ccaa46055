"""The value model of Nine Nations.

A value is a mix: positions with weights. That lets a battle count by its exact odds, and lets the
net take a whole match's positions at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import comb

from engine import State
from engine.turn import View
from engine.value_model import Model, Step, after

from .. import battle_odds
from ..state import NineNationsState
from .master import bot as judge
from .master.bot import CARD, COUNTRY, STAGES, Position, changed

Mix = list[tuple[float, Position]]


class NineNationsModel(Model):
    name = "nine-nations-1"
    seconds, gain = 0.008, 4.0

    def values(self, states: Sequence[State]) -> list[float]:
        return self._values([_whole(state) for state in states])

    def outlooks(self, views: Sequence[View]) -> list[float]:
        return self._values([(view, None) for view in views])

    def lucks(self, steps: Sequence[Step]) -> list[float]:
        return _totals([_luck(*step) for step in steps])

    def worths(self, view: View, actions: Sequence[str]) -> dict[str, float]:
        return judge.worths(view, actions)

    def kind(self, view: View, action: str) -> str:
        return action.split()[0] if view["phase"] == "play" else str(view["phase"])

    @staticmethod
    def _values(seen: Sequence[tuple[View, Sequence[str] | None]]) -> list[float]:
        mixes = [
            [] if v["leader"] is None else _mix(v, judge.position_of(v, hand)) for v, hand in seen
        ]
        return [value if mix else 0.5 for mix, value in zip(mixes, _totals(mixes), strict=True)]


MODEL = NineNationsModel()


def _whole(state: State) -> tuple[View, Sequence[str]]:
    assert isinstance(state, NineNationsState)
    return state.view(0), state.cards.hands[1]


def _totals(mixes: Sequence[Mix]) -> list[float]:
    numbers: dict[Position, int] = {}
    terms = [[(p, numbers.setdefault(each, len(numbers))) for p, each in mix] for mix in mixes]
    chances = judge.chances(numbers) if numbers else []
    return [sum([p * chances[number] for p, number in term], 0.0) for term in terms]


def _mix(view: View, position: Position) -> Mix:
    if view["phase"] == "battle":
        return _battle(position, COUNTRY[view["conflict"]], view["dice"] or [])
    if view["phase"] == "conflict":
        pile = view["conflict_pile"]
        return [(p / len(pile), end) for c in pile for p, end in _battle(position, COUNTRY[c], [])]
    return [(1.0, position)]


def _luck(state: State, outcome: str) -> Mix:
    """The value after this outcome, less the mean over all outcomes."""
    verb, *words = outcome.split()
    if verb == "first":  # the net knows the leader and the other seat, but no difference of seats
        start = {o: judge.position_of(after(state, o).view(0)) for o in state.chances()}
        return [((o == outcome) - 0.5, position) for o, position in start.items()]
    view, hand = _whole(state)
    now = judge.position_of(view, hand)
    if verb == "draw":
        side, odds = int(view["mover"] != view["leader"]), state.chances()
        return [((o == outcome) - p, _drawn(now, side, o.split()[1])) for o, p in odds.items()]
    if verb == "conflict":
        came = _battle(now, COUNTRY[words[0]], [])
    else:
        came = _battle(now, COUNTRY[view["conflict"]], view["dice"] or [], [*map(int, words)])
    return came + [(-p, position) for p, position in _mix(view, now)]


def _drawn(position: Position, side: int, card: str) -> Position:
    hands = judge.with_card(position.hands, side, card, 1)
    unseen = changed(position.unseen, CARD[card], position.unseen[CARD[card]] - 1)
    dealt = position.stage == STAGES["deal"] and sum(hands[1]) == judge.HAND
    stage = judge.turn_of(position.units, 0) if dealt else position.stage
    return position._replace(hands=hands, unseen=unseen, stage=stage)


def _battle(position: Position, country: int, *rolls: list[int]) -> Mix:
    """How the conflict in a country may end, given this round's rolls so far: seat 0's first."""
    forces = [units[country] for units in position.units]
    first, second = forces[::-1] if position.leader else forces
    dice = tuple(tuple(roll[::-1]) for roll in rolls if roll)
    sign = -1 if position.leader else 1
    return [
        (p, _settled(position, country, sign * lead)) for lead, p in _leads(first, second, dice)
    ]


@lru_cache(maxsize=1 << 12)
def _leads(first: int, second: int, dice: tuple[tuple[int, ...], ...]) -> list[tuple[int, float]]:
    """The chance of each lead that seat 0 may have at a battle's end. The dice are descending."""
    if len(dice) == 2:
        losses = {_compared(*dice): 1.0}
    else:
        losses = _losses(dice[0], second, 6) if dice else {(0, 0): 1.0}
    leads: dict[int, float] = defaultdict(float)
    for (lost_first, lost_second), p in losses.items():
        for (a, b), q in battle_odds(first - lost_first, second - lost_second).items():
            leads[a - b] += p * q
    return [*leads.items()]


def _compared(first: Sequence[int], second: Sequence[int]) -> tuple[int, int]:
    pairs = [*zip(first, second, strict=False)]
    return sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)


@lru_cache(maxsize=1 << 12)
def _losses(first: tuple[int, ...], count: int, face: int) -> dict[tuple[int, int], float]:
    """The chance of each pair of losses, when these dice meet `count` that show at most `face`."""
    if face == 1 or not (first and count):
        return {_compared(first, [1] * count): 1.0}
    losses: dict[tuple[int, int], float] = defaultdict(float)
    for showing in range(count + 1):
        p = comb(count, showing) * (face - 1) ** (count - showing) / face**count
        a, b = _compared(first, [face] * showing)
        for (more_a, more_b), q in _losses(first[showing:], count - showing, face - 1).items():
            losses[a + more_a, b + more_b] += p * q
    return losses


def _settled(position: Position, country: int, lead: int) -> Position:
    """The position once a conflict has left the leader so many more units than the other seat."""
    leader, _, (ahead, behind), claims, open_, pile, hands, unseen = position
    claimed = abs(lead) >= (2 if ahead[country] and behind[country] else 3)
    left = 0 if claimed else lead
    units = changed(ahead, country, max(left, 0)), changed(behind, country, max(-left, 0))
    open_ &= ~(claimed << country)
    pile = pile & ~(1 << country) or open_
    if not claimed:
        return judge.next_round(Position(leader, 0, units, claims, open_, pile, hands, unseen))
    claims = claims[0] + (lead > 0), claims[1] + (lead < 0)
    return Position(leader, STAGES["claim"] + (lead < 0), units, claims, open_, pile, hands, unseen)
