"""Plays any game whose states can be sampled, by information-set Monte Carlo search.

Each playout guesses the secrets afresh, takes one of our actions, and plays on at random. The
worse half of the actions is dropped again and again, so the playouts go to the close calls.
It counts playouts, so it is as strong on any machine, and hurries only when its clock runs low.
"""

import math
import random
import time
from statistics import fmean

from engine import CHANCE, Game, Result, State, Turn, load_game

PLAYOUTS = 160  # for each decision within HORIZON steps of the end
HORIZON = 72
SHARE = 0.05  # of the time left, at most, for one decision


def act(turn: Turn) -> str:
    if len(turn.actions) == 1:
        return turn.actions[0]
    game = load_game(turn.game)
    deadline = time.monotonic() + SHARE * turn.time_left
    # Far from the end, a playout costs more and tells less, so it gets fewer of them.
    length = play_out(turn.sample_state(), random.Random(random.random()), deadline)
    playouts = max(4, round(PLAYOUTS * min(1, HORIZON / max(1, length)) ** 2))
    # Halving n actions down to one takes about 2n playouts, so only so many can be tried.
    actions = random.sample(turn.actions, min(len(turn.actions), playouts // 2))
    worths: dict[str, list[float]] = {action: [] for action in actions}

    def promise(action: str) -> float:
        return fmean(worths[action] or [-math.inf])

    while len(actions) > 1:
        halvings = math.ceil(math.log2(len(actions)))
        for _ in range(max(1, playouts // halvings // len(actions))):
            # Every action meets the same secrets and the same luck, which sharpens the contest.
            world, luck = turn.sample_state(), random.random()
            for action in actions:
                state = world.copy()
                state.apply(action)
                play_out(state, random.Random(luck), deadline)
                if time.monotonic() > deadline or state.result is None:
                    return max(actions, key=promise)
                worths[action].append(worth(game, state.result, turn.seat))
            playouts -= len(actions)
        actions.sort(key=promise, reverse=True)
        del actions[math.ceil(len(actions) / 2) :]
    return actions[0]


def worth(game: Game, result: Result, seat: int) -> float:
    """What the ladder counts: the seat's score, or how many it finished ahead of, less behind."""
    merits = result.scores or [each == result.winner for each in range(game.seats)]
    if game.ranked_by == "score":
        return merits[seat]
    return sum((merits[seat] > other) - (merits[seat] < other) for other in merits)


def play_out(state: State, rng: random.Random, deadline: float) -> int:
    """Play at random to the end or the deadline, and say how many steps that took."""
    steps = 0
    while state.result is None and time.monotonic() < deadline:
        state.apply(state.sample(rng) if state.actor == CHANCE else rng.choice(state.actions()))
        steps += 1
    return steps
