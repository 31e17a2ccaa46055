"""A digest of how a game behaves, which shows rules that changed under the same number."""

import hashlib
from functools import cache

from engine import apart
from engine.dice import Dice
from engine.game import Game
from engine.state import CHANCE

# Sites work this out at start-up, so a game with many choices at each step gets fewer matches.
_CHOICES = 50_000
_MOST_MATCHES = 200
_LONGEST_MATCH = 5000


@cache
def fingerprint(game: Game) -> str:
    """Sixteen hex digits, from the actions, chances and results of some seeded random matches.

    Comments, words and drawings do not change it. Nor does a rule that those matches never meet.
    Sites store it, so the way that it is worked out must never change. Raises GameFault.
    """
    return apart.call_quietly(game, _fingerprint)


def _fingerprint(game: Game) -> str:
    digest = hashlib.sha256(repr((game.opening, game.all_actions)).encode())
    if game.has_stand_ins:
        digest.update(repr((game.seats, game.ranked_by, game.worst_score)).encode())
    choices_seen = 0
    for match in range(_MOST_MATCHES):
        state, dice = game.new_state(), Dice(f"fingerprint {match}")
        for _ in range(_LONGEST_MATCH):
            actions, chances = state.actions(), state.chances()
            if not (actions or chances):
                break
            choices_seen += len(actions) + len(chances)
            odds = [(step, round(chance * 1e9)) for step, chance in chances.items()]
            digest.update(repr((state.actor, actions, odds)).encode())
            if state.actor == CHANCE:
                step = dice.roll(state)
            else:
                step = actions[int.from_bytes(digest.digest()[:8]) % len(actions)]
            digest.update(repr([state.seen_by(seat, step) for seat in range(game.seats)]).encode())
            state.apply(step)
        digest.update(repr(state.result and (state.result.winner, state.result.reason)).encode())
        if state.result and state.result.scores:
            digest.update(repr(state.result.scores).encode())
        if choices_seen >= _CHOICES:
            break
    return digest.hexdigest()[:16]
