"""Plays any game by information-set Monte Carlo search, knowing nothing but the interface.

Each playout guesses the secrets afresh, takes one of our actions, and plays on at random. The
worse half of the actions is dropped again and again, so the playouts go to the close calls.
"""

import math
import random

from engine import CHANCE, State, Turn

PLAYOUTS = 40  # for each decision


def act(turn: Turn) -> str:
    # Halving n actions down to one takes about 2n playouts, so only so many can be tried.
    actions = random.sample(turn.actions, min(len(turn.actions), PLAYOUTS // 2))
    points = dict.fromkeys(actions, 0.0)
    playouts = PLAYOUTS
    while len(actions) > 1:
        halvings = math.ceil(math.log2(len(actions)))
        for _ in range(max(1, playouts // halvings // len(actions))):
            # Every action meets the same secrets and the same luck, which sharpens the contest.
            world, luck = turn.sample_state(), random.random()
            for action in actions:
                points[action] += play_out(world.copy(), action, turn.seat, random.Random(luck))
            playouts -= len(actions)
        actions.sort(key=points.__getitem__, reverse=True)
        del actions[math.ceil(len(actions) / 2) :]
    return actions[0]


def play_out(state: State, action: str, seat: int, rng: random.Random) -> float:
    """The seat's score when the action is followed by random play to the end."""
    state.apply(action)
    while state.result is None:
        state.apply(state.sample(rng) if state.actor == CHANCE else rng.choice(state.actions()))
    return 0.5 if state.result.winner is None else float(state.result.winner == seat)
