"""Plays the action that a small net, trained by self-play, gives the best chance of winning.

The net judges a position with one hand seen or both, so it serves the value model too.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from engine import Turn
from engine.games.nine_nations import COUNTRIES, DECK, GAME, NEIGHBOURS, UNITS

with np.load(Path(__file__).with_name("weights.npz")) as stored:
    NET = {name: stored[name].astype(np.float32) for name in stored}

HAND, TO_WIN = 3, 4
# The first four stages are the leader's, and the number after each is the other seat's.
STAGES = {"setup": 0, "place": 2, "play": 4, "claim": 6, "conflict": 8, "deal": 9}
COUNTRY = {name: number for number, name in enumerate(COUNTRIES)}
CARD = {name: number for number, name in enumerate(DECK)}

# Where each kind of feature starts among the net's rows. Row 0 is for a claimed country.
BY_STAGE, BY_PILE, BY_COUNTRY, BY_BORDER, SCORE_BY_STAGE, SCORE_BY_PILE, SUPPLY = np.cumsum(
    [1, 10 * 128, 5 * 128, 9 * 17, 512, 10 * 16, 10 * 16]
)
PILE_SIZES = np.array([0, 0, 1, 2, 3, 3, 4, 4, 4, 4])
# Each country's neighbours, repeated to one length.
BESIDE = np.array([[COUNTRY[near] for near in NEIGHBOURS[name] * 3][:6] for name in COUNTRIES])

View = Mapping[str, Any]
Counts = tuple[int, ...]


class Position(NamedTuple):
    """Each pair is the leader's and then the other seat's. A set of countries has a bit for each.

    A hand holds the cards that are certain. Those that it lacks of three will be unseen ones.
    """

    leader: int
    stage: int
    units: tuple[Counts, Counts]
    claims: tuple[int, int]
    open: int
    pile: int
    hands: tuple[Counts, Counts]
    unseen: Counts


def act(turn: Turn) -> str:
    if len(turn.actions) == 1:
        return turn.actions[0]
    found = worths(turn.view, turn.actions)
    return max(found, key=found.__getitem__)


def worths(view: View, actions: Sequence[str]) -> dict[str, float]:
    """The acting seat's chance after each action. A turn's unit is weighed with its best card."""
    now, state = position_of(view), GAME.state_from_view(view, Random(0))
    lines = [(action, after(now, action)) for action in actions]
    if view["phase"] == "place":
        placed, lines = lines, []
        for action, position in placed:
            branch = state.copy()
            branch.apply(action)
            lines += [(action, after(position, play)) for play in branch.actions()]
    found = dict.fromkeys(actions, 0.0)
    for (action, _), chance in zip(lines, chances([line[1] for line in lines]), strict=True):
        found[action] = max(found[action], 1 - chance if view["seat"] else chance)
    return found


def position_of(view: View, enemy_hand: Sequence[str] | None = None) -> Position:
    """The position in a view, once there is a leader. A battle counts as not yet drawn."""
    seen = [view["countries"][name] for name in COUNTRIES]
    claimers = [country["claimed_by"] for country in seen]
    mine, enemy = _counted(view["hand"]), _counted(enemy_hand or view["enemy_known"])
    gone = _counted(view["tactic_discards"])
    position = Position(
        leader=view["seat"],
        stage=0,
        units=(tuple([c["mine"] for c in seen]), tuple([c["enemy"] for c in seen])),
        claims=(claimers.count("mine"), claimers.count("enemy")),
        open=sum([1 << number for number, claimer in enumerate(claimers) if not claimer]),
        pile=sum([1 << COUNTRY[c] for c in (*view["conflict_pile"], view["conflict"]) if c]),
        hands=(mine, enemy),
        unseen=tuple([DECK[card] - mine[k] - enemy[k] - gone[k] for card, k in CARD.items()]),
    )
    if view["seat"] != view["leader"]:
        position = _swapped(position)
    phase, side = view["phase"], int(view["mover"] != view["leader"])
    if phase == "draw":
        return position._replace(stage=_after_play(position.units, side))
    stage = STAGES.get(phase, STAGES["conflict"])
    return position._replace(stage=stage + side * (stage < STAGES["conflict"]))


def after(position: Position, action: str) -> Position:
    """The position after a seat's legal action."""
    leader, stage, units, claims, open_, pile, hands, unseen = position
    side, (verb, *words) = stage % 2, action.split()
    mine, enemy = [*units[side]], [*units[1 - side]]
    if verb != "discard":
        _carry_out(verb, words, mine, enemy)
    units = (tuple(enemy), tuple(mine)) if side else (tuple(mine), tuple(enemy))
    if verb != "place":
        hands = with_card(hands, side, words[0] if verb == "discard" else verb, -1)
        stage = _after_play(units, side)
    elif stage < STAGES["place"]:
        stage = STAGES["deal"] if sum(units[1]) == 4 else 1 - side
    elif stage < STAGES["claim"]:
        stage = STAGES["play"] + side
    else:
        return next_round(position._replace(units=units))
    return Position(leader, stage, units, claims, open_, pile, hands, unseen)


def _carry_out(verb: str, words: list[str], mine: list[int], enemy: list[int]) -> None:
    here = COUNTRY[words[0]]
    if len(words) > 1:
        army, count = (enemy, min(2, enemy[here])) if verb == "repel" else (mine, int(words[2]))
        army[here] -= count
        army[COUNTRY[words[1]]] += count
    else:
        mine[here] += verb != "strike"
        enemy[here] -= verb in ("strike", "subvert")


def with_card(
    hands: tuple[Counts, Counts], side: int, card: str, more: int
) -> tuple[Counts, Counts]:
    hand = changed(hands[side], CARD[card], hands[side][CARD[card]] + more)
    return (hands[0], hand) if side else (hand, hands[1])


def changed(counts: Counts, index: int, count: int) -> Counts:
    return (*counts[:index], count, *counts[index + 1 :])


def next_round(position: Position) -> Position:
    return _swapped(position, turn_of(position.units, 1) - 1)


def turn_of(units: tuple[Counts, Counts], side: int) -> int:
    """The stage with which a side's turn starts."""
    return STAGES["place" if sum(units[side]) < UNITS else "play"] + side


def _after_play(units: tuple[Counts, Counts], side: int) -> int:
    return STAGES["conflict"] if side else turn_of(units, 1)


def _swapped(position: Position, stage: int = 0) -> Position:
    leader, _, units, claims, open_, pile, hands, unseen = position
    return Position(1 - leader, stage, units[::-1], claims[::-1], open_, pile, hands[::-1], unseen)


def _counted(cards: Sequence[str]) -> Counts:
    return tuple(map(cards.count, DECK))


@lru_cache(maxsize=1 << 12)
def _hand_features(hand: Counts, unseen: Counts) -> bytes:
    """The chance of holding each card, and how many to expect, once the hand is full."""
    missing, size = HAND - sum(hand), max(1, sum(unseen))
    lacks = [float(not held) for held in hand]
    for drawn in range(missing):
        lacks = [
            p * max(0, 1 - n / max(1, size - drawn)) for p, n in zip(lacks, unseen, strict=True)
        ]
    expected = [held + missing * n / size for held, n in zip(hand, unseen, strict=True)]
    return np.array([1 - p for p in lacks] + expected, np.float32).tobytes()


def chances(positions: Iterable[Position]) -> list[float]:
    """Seat 0's chance in each position."""
    numbers: list[int] = []
    hands = []
    for leader, stage, units, claims, open_, pile, held, unseen in positions:
        numbers += (*units[0], *units[1], *claims, leader, stage, open_, pile)
        hands += [_hand_features(hand, unseen if sum(hand) < HAND else hand) for hand in held]
    table = np.array(numbers, np.int16).reshape(-1, 24)
    armies = table[:, :18].reshape(-1, 2, 9)
    ahead, behind, leaders, stages, opens, piles = table[:, 18:].T[:, :, None]

    is_open, due = opens >> np.arange(9) & 1, piles >> np.arange(9) & 1
    size = due.sum(axis=1, keepdims=True)
    many, few = np.minimum(armies, 7), np.minimum(armies, 3)
    fine, coarse = due * 64 + many[:, 0] * 8 + many[:, 1], few[:, 0] * 4 + few[:, 1]
    beside = few.T[BESIDE].max(axis=1).T
    score = np.minimum(ahead, 3) * 4 + np.minimum(behind, 3)
    rows = [
        is_open * (BY_STAGE + stages * 128 + fine),
        is_open * (BY_PILE + PILE_SIZES[size] * 128 + fine),
        BY_COUNTRY + np.arange(9) * 17 + np.where(is_open, coarse, 16),
        is_open * (BY_BORDER + due * 256 + coarse * 16 + beside[:, 0] * 4 + beside[:, 1]),
        SCORE_BY_STAGE + stages * 16 + score,
        SCORE_BY_PILE + size * 16 + score,
        SUPPLY + np.array([0, 16]) + UNITS - armies.sum(axis=2),
    ]
    fractions = np.frombuffer(b"".join(hands), np.float32).reshape(-1, 24)
    first = sum(NET["rows"].take(column, axis=0) for column in np.hstack(rows).T)
    first = np.maximum(first + fractions @ NET["dense"] + NET["bias"], 0)
    second = np.maximum(first @ NET["middle"] + NET["middle_bias"], 0)
    log_odds = (second @ NET["last"] + NET["last_bias"]).astype(float)
    leading = 0.5 + 0.5 * np.tanh(log_odds[:, None] / 2)
    leading = np.where(ahead == TO_WIN, 1.0, np.where(behind == TO_WIN, 0.0, leading))
    found: list[float] = np.where(leaders, 1 - leading, leading)[:, 0].tolist()
    return found
