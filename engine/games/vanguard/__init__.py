"""Vanguard, Rafael Guarinos's cross of Can't Stop and Stratego. The rules: vanguard.md."""

from pathlib import Path

from engine import Game

from .aids import preview, stall
from .facts import ARMY, COLUMNS, LENGTHS, POWERS
from .features import features
from .markers import ADVANCES
from .odds import advance_chance, bust_chance
from .situations import situations
from .state import VanguardState
from .story import STORY
from .text import text
from .view import MarkerView, PieceView, View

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

HERE = Path(__file__).parent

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
    drawing=HERE / "drawing.js",
    preview=preview,
    stall=stall,
    rules_page=HERE / "vanguard.md",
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
