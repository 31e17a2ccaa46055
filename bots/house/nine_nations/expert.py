"""Plays Nine Nations by the exact odds of each country's next conflict."""

import random

from engine import Turn
from engine.games.nine_nations import claim_chance


def act(turn: Turn) -> str:
    return max(turn.actions, key=lambda action: (worth_after(turn, action), random.random()))


def worth_after(turn: Turn, action: str) -> float:
    state = turn.sample_state()
    state.apply(action)
    view = state.view(turn.seat)
    return sum(
        (claim_chance(seen["mine"], seen["enemy"]) - claim_chance(seen["enemy"], seen["mine"]))
        * (3 if name in view["conflict_pile"] else 1)
        for name, seen in view["countries"].items()
    )
