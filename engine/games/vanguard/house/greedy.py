"""Plays Vanguard by three plain rules. It pins the Elo scale, so it never changes."""

import random

from engine import Turn
from engine.games.vanguard import LENGTHS, POWERS, bust_chance

# The general takes one of the three middle columns. The others fall where they may.
others = ["captain"] * 2 + ["sergeant"] * 3 + ["soldier"] * 4 + ["traitor"]
random.shuffle(others)
middle = random.choice((6, 7, 8))
SET_UP = {column: "general" if column == middle else others.pop() for column in LENGTHS}


def act(turn: Turn) -> str:
    if turn.actions[0].startswith("place"):
        column = int(turn.actions[0].split()[1])
        return f"place {column} {SET_UP[column]}"
    if "roll" in turn.actions:
        # Roll while the spaces that we can expect to lose are few.
        at_stake = sum(marker["gain"] for marker in turn.view["markers"])
        return "roll" if bust_chance(turn.view) * at_stake < 0.6 else "stop"
    return max(turn.actions, key=worth)


def worth(advance: str) -> float:
    """Prefer the orders that carry the most power the greatest share of its way."""
    columns = map(int, advance.split()[1:])
    return sum((POWERS[SET_UP[column]] + 2) / LENGTHS[column] for column in columns)
