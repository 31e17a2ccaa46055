"""Nine Nations, after jefferson940's Dominio Total. The rules: docs/nine-nations.md."""

from functools import partial

from engine.game import Game
from engine.games.nine_nations.features import features
from engine.games.nine_nations.odds import battle_odds, claim_chance
from engine.games.nine_nations.state import NineNationsState
from engine.games.nine_nations.story import story_for
from engine.games.nine_nations.text import text
from engine.games.nine_nations.view import CountryView, SupplyView, View
from engine.games.nine_nations.world import ORIGINAL
from engine.games.places import DRAWINGS, HOUSE, MANUAL

__all__ = [
    "BORDERS",
    "COUNTRIES",
    "DECK",
    "GAME",
    "NEIGHBOURS",
    "UNITS",
    "CountryView",
    "SupplyView",
    "View",
    "battle_odds",
    "claim_chance",
]

COUNTRIES, BORDERS, NEIGHBOURS = ORIGINAL.countries, ORIGINAL.borders, ORIGINAL.neighbours
DECK, UNITS = ORIGINAL.deck, ORIGINAL.units

GAME = Game(
    name="nine-nations",
    rules=1,
    title="Nine Nations",
    summary="Place units, play secret cards and roll for battles to claim four of nine countries.",
    reasons={
        "countries": "four countries claimed",
        "lead": "more countries at the round limit",
        "tie": "level on countries at the round limit",
    },
    all_actions=ORIGINAL.all_actions,
    new_state=NineNationsState,
    state_from_view=NineNationsState.from_view,
    story=story_for(ORIGINAL),
    text=partial(text, NEIGHBOURS),
    drawing=DRAWINGS / "nine-nations.js",
    rules_page=MANUAL / "nine-nations.md",
    house_bots={
        "greedy": HOUSE / "nine_nations" / "greedy.py",
        "expert": HOUSE / "nine_nations" / "expert.py",
        "search": HOUSE / "search.py",
        "master": HOUSE / "master",
    },
    starter=HOUSE / "nine_nations" / "starter.py",
    features=features,
    value_model="bots.analyst.nine_nations:MODEL",
)
