"""The house bots and the starters. Each is one file that could be uploaded as it stands."""

from pathlib import Path

from bots.bundle import Bundle
from engine import load_game

HOUSE_BOTS = ("random", "greedy", "expert", "search")


def house_bundle(game: str, name: str) -> Bundle:
    """The house bot of that name for that game."""
    if name not in HOUSE_BOTS:
        raise ValueError(f"There is no house bot {name!r}. They are: {', '.join(HOUSE_BOTS)}.")
    return Bundle({"bot.py": _source(game, name).encode()}, "bot.py")


def starter_source(game: str) -> str:
    """A commented bot for a newcomer to change."""
    return _source(game, "starter")


def _source(game: str, name: str) -> str:
    """The game's own file of that name, or else the one that plays every game."""
    house = Path(__file__).parent
    own = house / load_game(game).name.replace("-", "_") / f"{name}.py"
    return (own if own.exists() else house / own.name).read_text(encoding="utf-8")
