"""A first bot. It takes a win when it sees one, and otherwise plays at random.

act(turn) is called at each of your decisions, and returns one of turn.actions.
turn.view is what you know of the match, and turn.seat is your seat, counted from 0.
Whatever you print shows in the replay, to you alone.
"""

import random

from engine import Turn


def act(turn: Turn) -> str:
    # A state of your own, to try actions on without touching the real match.
    now = turn.sample_state()
    for action in turn.actions:
        after = now.copy()
        after.apply(action)
        if after.result and after.result.winner == turn.seat:
            return action
        # To do better, judge after.view(turn.seat) here, and keep the best action.
    return random.choice(turn.actions)
