"""Plays any game by chance."""

import random

from engine import Turn


def act(turn: Turn) -> str:
    return random.choice(turn.actions)
