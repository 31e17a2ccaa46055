"""The keys of a game's views, found from random play, for the editor to complete."""

import random
import reprlib
from contextlib import suppress
from functools import cache

from engine import Game, apart
from engine.faults import GameFault
from engine.referee import Referee

SAMPLED_DECISIONS = 60
MOST_KEYS = 200


@cache
def view_keys(game: Game) -> dict[str, dict[str, str]]:
    """The keys at the top of a view and those further in, each with an example."""
    top: dict[str, str] = {}
    inner: dict[str, str] = {}
    rng = random.Random(0)
    with suppress(GameFault):  # a run will report it
        referee = Referee.resume(apart.guarded(game), "completion")
        for _ in range(SAMPLED_DECISIONS):
            if referee.result:
                break
            turn = referee.turn()
            _note_keys(dict(turn.view), top, inner)
            referee.act(rng.choice(turn.actions))
    return {"top": top, "inner": inner}


def _note_keys(value: object, found: dict[str, str], inner: dict[str, str]) -> None:
    if isinstance(value, dict):
        for key, each in value.items():
            if len(found) < MOST_KEYS and (each or key not in found):
                found[key] = reprlib.repr(each)
            _note_keys(each, inner, inner)
    elif isinstance(value, list | tuple):
        for each in value[:3]:
            _note_keys(each, inner, inner)
