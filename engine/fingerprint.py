"""A digest of how a game behaves, which shows rules that changed under the same number."""

import hashlib
from functools import cache

from engine.dice import Dice
from engine.game import Game
from engine.state import CHANCE

_STEPS = 4000  # of all the matches together
_LEAST_MATCHES = 3


@cache
def fingerprint(game: Game) -> str:
    """Sixteen hex digits, from the actions, outcomes and results of some seeded random matches.

    Comments, words and drawings do not change it. Nor does a rule that those matches never meet.
    Sites store it, so the way that it is worked out must never change.
    """
    digest = hashlib.sha256(repr((game.opening, game.all_actions)).encode())
    steps = matches = 0
    while steps < _STEPS or matches < _LEAST_MATCHES:
        state, dice = game.new_state(), Dice(f"fingerprint {matches}")
        last = steps + _STEPS
        steps, matches = steps + 1, matches + 1
        while state.result is None and steps < last:
            actions = state.actions()
            digest.update(repr((matches, state.actor, actions)).encode())
            if state.actor == CHANCE:
                step = dice.roll(state)
            else:
                step = actions[int.from_bytes(digest.digest()[:8]) % len(actions)]
            digest.update(repr([state.seen_by(seat, step) for seat in (0, 1)]).encode())
            state.apply(step)
            steps += 1
        digest.update(repr(state.result and (state.result.winner, state.result.reason)).encode())
    return digest.hexdigest()[:16]
