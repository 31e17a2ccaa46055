"""Plays Nine Nations by one plain rule. It pins the Elo scale, so it never changes."""

import random

from engine import Turn


def act(turn: Turn) -> str:
    """Take the action that leaves the best leads in units, country by country."""
    return max(turn.actions, key=lambda action: (worth_after(turn, action), random.random()))


def worth_after(turn: Turn, action: str) -> int:
    leads = {name: seen["mine"] - seen["enemy"] for name, seen in turn.view["countries"].items()}
    match action.split():
        case ["place" | "reinforce" | "strike", country]:
            leads[country] += 1
        case ["subvert", country]:
            leads[country] += 2
        case ["march" | "airlift", country, to, units]:
            leads[country] -= int(units)
            leads[to] += int(units)
        case ["repel", country, to]:
            pushed = min(2, turn.view["countries"][country]["enemy"])
            leads[country] += pushed
            leads[to] -= pushed
    # One big lead is better than several small ones, but three is enough. It counts most where
    # the next conflict may fall.
    pile = turn.view["conflict_pile"]
    return sum(
        (3 if name in pile else 1) * min(lead * lead, 9) * (1 if lead > 0 else -1)
        for name, lead in leads.items()
    )
