"""A first bot for any game. It shows you what it is told, and plays at random.

act(turn) is called at each of your decisions, and returns one of turn.actions.
turn.view is what you know of the match, and turn.seat is your seat, counted from 0.
turn.events has (seat, action) for each step since you were last asked. Chance is -1.
Whatever you print shows in the replay, to you alone.
"""

import random

from engine import Turn

seen: list[tuple[int, str]] = []  # it lasts for one match


def act(turn: Turn) -> str:
    if not seen:
        print("My view:", turn.view)
    seen.extend(turn.events)
    # To do better, choose by turn.view, and by what you have seen the others do.
    return random.choice(turn.actions)
