"""How the house bots and starters score against each other. Seeded, so the figures repeat."""

import random
import sys
from statistics import fmean, stdev
from typing import Any, cast

from bench.figure import Figure
from bots.house import house_bundle, master, starter_source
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

sys.path += master.__path__  # its bot.py imports from its own folder


def player(game: str, name: str) -> Player:
    """A fresh copy of a house bot or of the starter, in this process."""
    bot: dict[str, Any] = {}
    exec(
        starter_source(game) if name == "starter" else house_bundle(game, name).files["bot.py"], bot
    )
    return cast(Player, bot["act"])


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
