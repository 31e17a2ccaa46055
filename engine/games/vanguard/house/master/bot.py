"""Plays the action that a small net, trained by self-play, gives the best chance of winning."""

import random

from judge import worths  # type: ignore[import-not-found]

from engine import Turn

WHIM = 0.003  # how much of its chance it gives up, at each piece, to vary its set-up


def act(turn: Turn) -> str:
    if len(turn.actions) == 1:
        return turn.actions[0]
    found: dict[str, float] = worths(turn.view, turn.actions)
    if turn.view["phase"] == "setup":
        return max(found, key=lambda action: found[action] + WHIM * random.expovariate(1))
    return max(found, key=found.__getitem__)
