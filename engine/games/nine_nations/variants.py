"""Nine Nations on another map, or with another deck or number of units, from a JSON file."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from engine.game import BrokenGame, Game, title_from
from engine.telling import counted, listed

from . import GAME
from .features import features
from .state import NineNationsState
from .story import story_for
from .text import text
from .world import KEYS, World, world_of

_ABOUT = {"name": str, "title": str, "summary": str, "rules": int, "positions": dict}


def from_file(path: Path) -> Game:
    """The variant in a file. nine-nations.md describes its keys."""
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        if not isinstance(data, dict):
            raise ValueError("a variant is one JSON object.")
        return _variant({"name": path.stem.lower()} | data)
    except json.JSONDecodeError as error:
        raise BrokenGame(f"line {error.lineno} is not JSON ({error.msg}).") from error
    except UnicodeDecodeError as error:
        raise BrokenGame("it is not in UTF-8. Save it again with that encoding.") from error
    except ValueError as error:
        raise BrokenGame(str(error)) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON itself would keep the last of two values, and say nothing."""
    keys = [key for key, _ in pairs]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice. Keep one.")
    return dict(pairs)


def _variant(data: dict[str, Any]) -> Game:
    for key, value in data.items():
        if key not in (*_ABOUT, *KEYS):
            raise ValueError(f"a variant has no {key!r}. It has: {', '.join([*_ABOUT, *KEYS])}.")
        if key in _ABOUT and type(value) is not _ABOUT[key]:
            raise ValueError(f"{key} cannot be {value!r}.")
    world = world_of({key: data[key] for key in KEYS if key in data})
    positions = data.get("positions")
    if positions is not None:
        _check_positions(positions, world)
    summary = f"Nine Nations on a map of {len(world.countries)} countries. Claim {world.to_win}."
    return Game(
        name=data["name"],
        rules=data.get("rules", 1),
        title=data.get("title", title_from(data["name"])),
        summary=data.get("summary", summary),
        reasons={
            "countries": "enough countries claimed",
            "lead": "more countries at the round limit",
            "tie": "level on countries at the round limit",
        },
        all_actions=world.all_actions,
        new_state=partial(NineNationsState, world),
        state_from_view=partial(NineNationsState.from_view, world=world),
        story=story_for(world, countries=world.countries, borders=world.borders, places=positions),
        text=partial(text, world.neighbours),
        drawing=GAME.drawing,
        rules_page=_rules_page(world),
        house_bots={"greedy": GAME.house_bots["greedy"]},
        features=features,
    )


def _check_positions(positions: dict[str, Any], world: World) -> None:
    for name in sorted({*world.countries, *positions}):
        place = positions.get(name)
        if name not in world.countries:
            raise ValueError(f"positions has {name!r}, which is no country.")
        is_a_pair = isinstance(place, list) and len(place) == 2
        if not is_a_pair or not all(type(n) in (int, float) and abs(n) < 1e9 for n in place or ()):
            raise ValueError(f"positions needs [x, y] for {name}, not {place!r}.")


def _rules_page(world: World) -> str:
    deck = listed(f"{count} {card.title()}" for card, count in world.deck.items())
    borders = (
        f"| {here} | {', '.join(near) or 'none'} |" for here, near in world.neighbours.items()
    )
    return "\n".join(
        [
            "This is a variant of [Nine Nations](nine-nations.md), after jefferson940's Dominio "
            "Total. It has the same rules, actions and view, but for these:\n",
            f"- Each seat has {counted(world.units, 'unit')}, and places {world.opening_units} "
            "in the set-up.",
            f"- The first to claim {world.to_win} of the {len(world.countries)} countries wins.",
            f"- The tactic cards are {deck}.\n",
            "| country | neighbours |\n|---|---|",
            *borders,
        ]
    )
