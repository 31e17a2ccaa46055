"""A map, a deck and a number of units: the original's, or those of a variant."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from .cards import Cards
from .tactics import Tactics

# No variant changes these. world.json has the map and the deck.
CARDS = ("airlift", "march", "reinforce", "repel", "strike", "subvert")
HAND = 3
TO_CLAIM_UNOPPOSED = 3
TO_CLAIM_AFTER_BATTLE = 2
MAX_ROUNDS = 200

# The limits of a variant. One 64-bit number can still throw so many dice fairly.
MOST_UNITS = 24
MOST_COUNTRIES = 42

_COUNTRY = re.compile(r"[^\W\d_][\w-]{0,23}")
_ORIGINAL = json.loads(Path(__file__).with_name("world.json").read_bytes())

KEYS = (*_ORIGINAL, "to_win")


class World:
    """Never changed once made. `world_of` makes one, and checks that it can be played."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self.units: int = data["units"]
        self.countries: tuple[str, ...] = tuple(sorted(data["countries"]))
        self.borders: tuple[tuple[str, str], ...] = tuple((a, b) for a, b in data["borders"])
        crossings = {*self.borders, *((b, a) for a, b in self.borders)}
        self.neighbours = {
            here: tuple(there for there in self.countries if (here, there) in crossings)
            for here in self.countries
        }
        self.deck: dict[str, int] = {card: n for card, n in sorted(data["deck"].items()) if n}
        self.to_win: int = data.get("to_win", min(4, _most_to_win(self.countries)))
        # Each unit of the set-up needs an empty country.
        self.opening_units = min(4, len(self.countries) // 2, self.units)
        self.tactics = Tactics(self.neighbours, self.deck, self.units)
        self.undealt = Cards.undealt(self.deck)
        self.placements = {f"place {country}": country for country in self.countries}
        self.conflicts = {f"conflict {country}": country for country in self.countries}
        self.all_actions = (*self.placements, *self.tactics.plays)

    def __reduce__(self) -> tuple[Callable[..., "World"], tuple[dict[str, Any]]]:
        """A pickled or deep-copied state then shares its world, with all that it has cached."""
        return world_of, (self._data,)


def world_of(changes: dict[str, Any]) -> World:
    """The original world with some of its `KEYS` changed. Raises ValueError if it is unplayable."""
    countries = changes.get("countries")
    is_new_map = isinstance(countries, list) and any(
        name not in countries for name in _ORIGINAL["countries"]
    )
    if is_new_map and "borders" not in changes:
        _check_map(countries, [])
        raise ValueError(
            'it has countries of its own, so it needs "borders" too: a list of pairs, or [].'
        )
    return _checked(json.dumps(_ORIGINAL | changes))


@cache
def _checked(text: str) -> World:
    data = json.loads(text)
    _check_number("units", data["units"], TO_CLAIM_UNOPPOSED, MOST_UNITS)
    _check_map(data["countries"], data["borders"])
    _check_deck(data["deck"])
    _check_number("to_win", data.get("to_win", 1), 1, _most_to_win(data["countries"]))
    return World(data)


def _most_to_win(countries: tuple[str, ...]) -> int:
    """With more, the map could run out before either seat had enough."""
    return (len(countries) + 1) // 2


def _check_number(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")


def _check_map(countries: object, borders: object) -> None:
    if not isinstance(countries, list) or not 2 <= len(countries) <= MOST_COUNTRIES:
        raise ValueError(f"countries must be a list of 2 to {MOST_COUNTRIES} names.")
    for name in countries:
        if not isinstance(name, str) or not _COUNTRY.fullmatch(name) or name != name.lower():
            raise ValueError(f"a country's name is one short word, like 'new-spain', not {name!r}.")
        if countries.count(name) > 1:
            raise ValueError(f"the country {name} is listed twice.")
    if not isinstance(borders, list):
        raise ValueError("borders must be a list of pairs of countries.")
    for border in borders:
        if not isinstance(border, list) or len(border) != 2 or border[0] == border[1]:
            raise ValueError(f"a border is a pair of two countries, not {border!r}.")
        if strangers := [name for name in border if name not in countries]:
            raise ValueError(f"the border {border!r} names {strangers[0]!r}, which is no country.")


def _check_deck(deck: object) -> None:
    if not isinstance(deck, dict):
        raise ValueError('deck must say how many there are of each card, as in {"march": 4}.')
    for card, count in deck.items():
        if card not in CARDS:
            raise ValueError(f"there is no card {card!r}. The cards are: {', '.join(CARDS)}.")
        _check_number(f"the number of {card} cards", count, 0, 99)
    if sum(deck.values()) <= 2 * HAND:
        raise ValueError(f"the deck needs more than the {2 * HAND} cards of the two hands.")


ORIGINAL = world_of({})
