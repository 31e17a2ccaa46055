"""How the house bots and starters score against each other. Seeded, so the figures repeat."""

import random
import runpy
import sys
from functools import cache
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, cast

from bench.figure import Figure
from bots.house import house_bundle, starter_source
from engine import load_game
from engine.log import Log
from engine.referee import Player, Referee

# The bot, its rival, the number of matches, and the percentage that it must score.
CONTESTS = (
    ("starter", "random", 1000, 50),
    ("starter", "greedy", 1000, None),
    ("greedy", "random", 1000, 80),
    ("expert", "greedy", 600, 60),
    ("master", "expert", 600, 57),
    ("search", "random", 120, 70),
    ("search", "greedy", 60, None),
)


def player(game: str, name: str) -> Player:
    """A fresh copy of a house bot or of the starter, in this process."""
    folder = load_game(game).house_bots.get(name)
    if folder and folder.is_dir():
        return _from_folder(folder)
    bot: dict[str, Any] = {}
    exec(
        starter_source(game) if name == "starter" else house_bundle(game, name).files["bot.py"], bot
    )
    return cast(Player, bot["act"])


@cache
def _from_folder(folder: Path) -> Player:
    """Loaded once, since it reads its weights and keeps nothing from match to match."""
    sys.path.append(str(folder))
    return cast(Player, runpy.run_path(str(folder / "bot.py"))["act"])


def play(game: str, names: list[str], seed: str) -> Log:
    random.seed(seed)
    return Referee(load_game(game), seed).play([player(game, name) for name in names])


def scores(game: str, bot: str, rival: str, matches: int) -> list[float]:
    """The bot's score in each match. The seats alternate, and no two matches share a seed."""
    found = []
    for match in range(matches):
        seat = match % 2
        winner = play(game, [rival, bot] if seat else [bot, rival], str(match))["result"]["winner"]
        found.append(0.5 if winner is None else float(winner == seat))
    return found


def contest(game: str, bot: str, rival: str, matches: int, target: int | None) -> Figure:
    found = scores(game, bot, rival, matches)
    margin = 196 * stdev(found) / matches**0.5
    name = f"{game}: {bot} against {rival}, {matches:,} matches"
    return Figure(name, 100 * fmean(found), f"± {margin:.1f} %", at_least=target)


def measure() -> list[Figure]:
    return [contest(game, *row) for game in ("vanguard", "nine-nations") for row in CONTESTS]
