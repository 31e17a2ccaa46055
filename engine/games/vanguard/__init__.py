"""Vanguard, Rafael Guarinos's cross of Can't Stop and Stratego. The rules: docs/vanguard.md."""

from engine.game import Game
from engine.games.places import DRAWINGS, HOUSE, MANUAL
from engine.games.vanguard.aids import preview, stall
from engine.games.vanguard.facts import ARMY, COLUMNS, LENGTHS, POWERS
from engine.games.vanguard.features import features
from engine.games.vanguard.markers import ADVANCES
from engine.games.vanguard.odds import advance_chance, bust_chance
from engine.games.vanguard.state import VanguardState
from engine.games.vanguard.story import STORY
from engine.games.vanguard.text import text
from engine.games.vanguard.view import MarkerView, PieceView, View

__all__ = [
    "ARMY",
    "COLUMNS",
    "GAME",
    "LENGTHS",
    "POWERS",
    "MarkerView",
    "PieceView",
    "View",
    "advance_chance",
    "bust_chance",
]

GAME = Game(
    name="vanguard",
    rules=1,
    title="Vanguard",
    summary="Push your luck with four dice to march a hidden army through the enemy's.",
    reasons={
        "general": "only one general arrived",
        "points": "more power arrived",
        "officers": "level on points, stronger officers arrived",
        "pieces": "level on points and officers, more pieces arrived",
        "tie": "level on every count",
    },
    all_actions=(
        *(f"place {column} {rank}" for column in COLUMNS for rank in ARMY),
        *ADVANCES,
        "roll",
        "stop",
    ),
    new_state=VanguardState,
    state_from_view=VanguardState.from_view,
    story=STORY,
    text=text,
    drawing=DRAWINGS / "vanguard.js",
    preview=preview,
    stall=stall,
    rules_page=MANUAL / "vanguard.md",
    house_bots={
        "greedy": HOUSE / "vanguard" / "greedy.py",
        "expert": HOUSE / "vanguard" / "expert.py",
        "search": HOUSE / "search.py",
        "master": HOUSE / "master",
    },
    starter=HOUSE / "vanguard" / "starter.py",
    features=features,
    value_model="bots.analyst.vanguard:MODEL",
)
