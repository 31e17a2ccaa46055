"""The six tactic cards: where each may be played, and what it does there."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from engine.games.nine_nations.facts import COUNTRIES, DECK, NEIGHBOURS, UNITS

# A seat's units in each open country. A claimed country has no entry.
Units = dict[str, int]

_AIRLIFT_LOAD = 2
_REPELLED = 2


class Play(NamedTuple):
    card: str
    effect: str  # the card again, or "discard"
    country: str = ""
    to: str = ""
    units: int = 0


def _step(play: Play) -> str:
    if play.effect == "discard":
        return f"discard {play.card}"
    return " ".join(str(word) for word in play[1:] if word)


def _every_play(card: str, country: str) -> list[Play]:
    near = NEIGHBOURS[country]
    if card == "march":
        return [Play(card, card, country, to, n) for to in near for n in range(1, UNITS + 1)]
    if card == "airlift":
        far = [to for to in COUNTRIES if to != country]
        return [Play(card, card, country, to, n) for to in far for n in range(1, _AIRLIFT_LOAD + 1)]
    if card == "repel":
        return [Play(card, card, country, to) for to in near]
    return [Play(card, card, country)]


_FROM = {
    (card, country): {_step(play): play for play in _every_play(card, country)}
    for card in DECK
    for country in COUNTRIES
}
PLAYS = {step: play for plays in _FROM.values() for step, play in plays.items()}
PLAYS |= {f"discard {card}": Play(card, "discard") for card in DECK}


@cache
def _steps(card: str, country: str, units: int, claimed: frozenset[str]) -> tuple[str, ...]:
    """The card's plays from one country that move at most `units` and enter no claimed one."""
    plays = _FROM[card, country].items()
    return tuple(step for step, play in plays if play.units <= units and play.to not in claimed)


def legal_plays(hand: tuple[str, ...], mine: Units, enemy: Units) -> list[str]:
    """Every play of a card in hand, or else its discards."""
    claimed = frozenset(NEIGHBOURS.keys() - mine.keys())
    steps: list[str] = []
    for card in dict.fromkeys(hand):
        for country in _TARGETS[card](mine, enemy):
            steps += _steps(card, country, mine[country], claimed)
    return steps or [f"discard {card}" for card in dict.fromkeys(hand)]


def supply(units: Units) -> int:
    return UNITS - sum(units.values())


def _held(mine: Units, enemy: Units) -> list[str]:
    return [country for country, units in mine.items() if units]


def _enemies_in_reach(mine: Units, enemy: Units) -> list[str]:
    return [
        country
        for country, units in enemy.items()
        if units and (mine[country] or any(map(mine.get, NEIGHBOURS[country])))
    ]


def _held_with_supply(mine: Units, enemy: Units) -> list[str]:
    return _held(mine, enemy) if supply(mine) else []


def _lone_enemies_with_supply(mine: Units, enemy: Units) -> list[str]:
    return [c for c in _enemies_in_reach(mine, enemy) if enemy[c] == 1] if supply(mine) else []


_TARGETS: dict[str, Callable[[Units, Units], list[str]]] = {
    "airlift": _held,
    "march": _held,
    "reinforce": _held_with_supply,
    "repel": _enemies_in_reach,
    "strike": _enemies_in_reach,
    "subvert": _lone_enemies_with_supply,
}


def carry_out(play: Play, mine: Units, enemy: Units) -> tuple[Units, Units]:
    """Both seats' units after a legal play."""
    _, effect, country, to, units = play
    mine, enemy = mine.copy(), enemy.copy()
    if effect in ("march", "airlift"):
        mine[country] -= units
        mine[to] += units
    elif effect == "reinforce":
        mine[country] += 1
    elif effect == "strike":
        enemy[country] -= 1
    elif effect == "repel":
        pushed = min(enemy[country], _REPELLED)
        enemy[country] -= pushed
        enemy[to] += pushed
    elif effect == "subvert":
        enemy[country] -= 1
        mine[country] += 1
    return mine, enemy
