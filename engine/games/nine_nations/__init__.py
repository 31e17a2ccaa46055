"""Nine Nations, after jefferson940's Dominio Total. The rules: nine-nations.md."""

from functools import partial
from pathlib import Path

from engine import Game

from .features import features
from .odds import battle_odds, claim_chance
from .situations import situations
from .state import NineNationsState
from .story import story_for
from .text import text
from .view import CountryView, SupplyView, View
from .world import ORIGINAL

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

HERE = Path(__file__).parent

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
    drawing=HERE / "drawing.js",
    rules_page=HERE / "nine-nations.md",
    house_bots={
        "greedy": HERE / "house" / "greedy.py",
        "expert": HERE / "house" / "expert.py",
        "master": HERE / "house" / "master",
    },
    starter=HERE / "starters" / "bot.py",
    features=features,
    value_model=f"{__name__}.house.model:MODEL",
    situations=situations,
)
