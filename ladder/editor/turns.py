"""The turns that a bot was handed, found again from a match's log or from random play."""

import random
import reprlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from bots.limits import Clock
from engine import Game, Turn, apart
from engine.faults import GameFault
from engine.log import Log, game_of
from engine.outcome import forfeits
from engine.referee import Referee

SAMPLED_DECISIONS = 60
MOST_KEYS = 200


class Decision(NamedTuple):
    step: int
    """Its index in the log."""
    turn: Turn
    action: str | None
    """None where the bot failed."""


def decisions(log: Log, seat: int) -> Iterator[Decision]:
    game, clock = game_of(log), Clock(**log["clock"])
    referee, left = Referee.resume(apart.guarded(game), log["seed"]), clock.bank

    def decision(action: str | None) -> Decision:
        turn = referee.turn(seat)
        turn.time_left = left + clock.increment
        return Decision(referee.step_of(seat), turn, action)

    for number, step in enumerate(log["steps"]):
        if number < len(referee.steps):
            continue  # the seed decided it
        if step["actor"] == seat:
            if step.get("stand_in"):
                break
            yield decision(step["action"])
            left += clock.increment - step["ms"] / 1000
        referee.act(step["action"], step["actor"])
    if seat in referee.waiting and seat in forfeits(game, log["result"]):
        yield decision(None)


@cache
def view_keys(game: Game) -> dict[str, dict[str, str]]:
    """For completion: the keys at the top of a view and those further in, each with an example."""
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
