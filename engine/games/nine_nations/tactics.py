"""The six tactic cards: where each may be played, and what it does there."""

from collections.abc import Sequence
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
    return " ".join(str(word) for word in play[1:] if word)


def _every_play(card: str, country: str) -> list[Play]:
    near = NEIGHBOURS[country]
    if card == "march":
        return [Play(card, card, country, to, n) for n in range(1, UNITS + 1) for to in near]
    if card == "airlift":
        far = [to for to in COUNTRIES if to != country]
        return [Play(card, card, country, to, n) for n in range(1, _AIRLIFT_LOAD + 1) for to in far]
    if card == "repel":
        return [Play(card, card, country, to) for to in near]
    return [Play(card, card, country)]


_FROM = {
    (card, country): {_step(play): play for play in _every_play(card, country)}
    for card in DECK
    for country in COUNTRIES
}
_DISCARDS = {f"discard {card}": Play(card, "discard") for card in DECK}
PLAYS = {step: play for plays in (*_FROM.values(), _DISCARDS) for step, play in plays.items()}


@cache
def _routes(card: str, open_countries: tuple[str, ...]) -> dict[str, tuple[list[str], int]]:
    """For each open country, the card's plays there, and how many of them move just one unit.

    They come by the number of units moved, so those that a seat can afford are the first few.
    """
    routes, allowed = {}, {"", *open_countries}
    for country in open_countries:
        steps = [step for step, play in _FROM[card, country].items() if play.to in allowed]
        routes[country] = steps, sum(PLAYS[step].units == 1 for step in steps)
    return routes


def legal_plays(hand: Sequence[str], mine: Units, enemy: Units) -> list[str]:
    """Every play of a card in hand, or else its discards."""
    open_countries, held = tuple(mine), [country for country in mine if mine[country]]
    steps: list[str] = []
    for card in DECK:
        if card not in hand or (card in ("reinforce", "subvert") and not supply(mine)):
            continue
        routes = _routes(card, open_countries)
        if card in ("march", "airlift"):
            for country in held:
                plays, destinations = routes[country]
                steps += plays[: destinations * mine[country]]
        elif card == "reinforce":
            for country in held:
                steps += routes[country][0]
        else:
            for country in _in_reach(tuple(held)):
                enemies = enemy.get(country)
                if enemies and (enemies == 1 or card != "subvert"):
                    steps += routes[country][0]
    return steps or [step for step, play in _DISCARDS.items() if play.card in hand]


@cache
def _in_reach(held: tuple[str, ...]) -> list[str]:
    return sorted({*held, *(near for country in held for near in NEIGHBOURS[country])})


def supply(units: Units) -> int:
    return UNITS - sum(units.values())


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
