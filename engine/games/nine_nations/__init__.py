"""Nine Nations, after jefferson940's Dominio Total. The rules: docs/nine-nations.md."""

from engine.game import Game
from engine.games.nine_nations import story
from engine.games.nine_nations.facts import BORDERS, COUNTRIES, DECK, NEIGHBOURS, UNITS
from engine.games.nine_nations.features import features
from engine.games.nine_nations.odds import battle_odds, claim_chance
from engine.games.nine_nations.rules import PLACE
from engine.games.nine_nations.state import NineNationsState
from engine.games.nine_nations.tactics import PLAYS
from engine.games.nine_nations.view import CountryView, SupplyView, View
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
    all_actions=(*PLACE.values(), *PLAYS),
    new_state=NineNationsState,
    state_from_view=NineNationsState.from_view,
    story=story,
    drawing=DRAWINGS / "nine-nations.js",
    rules_page=MANUAL / "nine-nations.md",
    house_bots={
        "greedy": HOUSE / "nine_nations" / "greedy.py",
        "expert": HOUSE / "nine_nations" / "expert.py",
    },
    starter=HOUSE / "nine_nations" / "starter.py",
    features=features,
)
