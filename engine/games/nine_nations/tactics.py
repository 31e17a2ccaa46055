"""The six tactic cards: where each may be played, and what it does there."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

# A seat's units in each open country. A claimed country has no entry.
Units = dict[str, int]
Routes = dict[str, tuple[list[str], int]]

_AIRLIFT_LOAD = 2
_REPELLED = 2
_MOVES = {"march", "airlift"}
_NEED_SUPPLY = {"reinforce", "subvert"}
_REMEMBERED = 512  # sets of countries: all that the original map has


class Play(NamedTuple):
    card: str
    effect: str  # the card again, or "discard"
    country: str = ""
    to: str = ""
    units: int = 0


def _step(play: Play) -> str:
    return " ".join(str(word) for word in play[1:] if word)


class Tactics:
    """The plays of one map and deck. `plays` has every one of them, by its step."""

    def __init__(
        self, neighbours: Mapping[str, Sequence[str]], cards: Iterable[str], units: int
    ) -> None:
        self._neighbours = neighbours
        self._reached_from = {country: {country, *near} for country, near in neighbours.items()}
        self._cards = tuple(cards)
        self._units = units
        self._from = {
            (card, country): {_step(play): play for play in self._every_play(card, country)}
            for card in self._cards
            for country in neighbours
        }
        self._discards = {f"discard {card}": Play(card, "discard") for card in self._cards}
        groups = (*self._from.values(), self._discards)
        self.plays = {step: play for plays in groups for step, play in plays.items()}
        self._routes = lru_cache(_REMEMBERED)(self._find_all_routes)

    def supply(self, units: Units) -> int:
        """How many of a seat's units are off the map."""
        return self._units - sum(units.values())

    def legal_plays(self, hand: Sequence[str], mine: Units, enemy: Units) -> list[str]:
        """Every play of a card in hand, or else its discards."""
        routes_of, held = self._routes(tuple(mine)), tuple(compress(mine, mine.values()))
        steps: list[str] = []
        for card in self._cards:
            if card not in hand or (card in _NEED_SUPPLY and not self.supply(mine)):
                continue
            routes = routes_of[card]
            if card in _MOVES:
                for country in held:
                    plays, destinations = routes[country]
                    steps += plays[: destinations * mine[country]]
            elif card == "reinforce":
                for country in held:
                    steps += routes[country][0]
            else:
                for country, enemies in enemy.items():
                    is_target = enemies and (enemies == 1 or card != "subvert")
                    if is_target and not self._reached_from[country].isdisjoint(held):
                        steps += routes[country][0]
        return steps or [step for step, play in self._discards.items() if play.card in hand]

    def _every_play(self, card: str, country: str) -> list[Play]:
        near = self._neighbours[country]
        if card == "march":
            loads = range(1, self._units + 1)
            return [Play(card, card, country, to, n) for n in loads for to in near]
        if card == "airlift":
            loads = range(1, _AIRLIFT_LOAD + 1)
            far = [to for to in self._neighbours if to != country]
            return [Play(card, card, country, to, n) for n in loads for to in far]
        if card == "repel":
            return [Play(card, card, country, to) for to in near]
        return [Play(card, card, country)]

    def _find_all_routes(self, open_countries: tuple[str, ...]) -> dict[str, Routes]:
        return {card: self._find_routes(card, open_countries) for card in self._cards}

    def _find_routes(self, card: str, open_countries: tuple[str, ...]) -> Routes:
        """For each open country, the card's plays there, and how many of them move just one unit.

        They come by the number of units moved, so those that a seat can afford are the first few.
        """
        routes, allowed = {}, {"", *open_countries}
        for country in open_countries:
            steps = [step for step, play in self._from[card, country].items() if play.to in allowed]
            routes[country] = steps, sum(self.plays[step].units == 1 for step in steps)
        return routes


def carry_out(play: Play, mine: Units, enemy: Units) -> tuple[Units, Units]:
    """Both seats' units after a legal play."""
    _, effect, country, to, units = play
    mine, enemy = mine.copy(), enemy.copy()
    if effect in _MOVES:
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
