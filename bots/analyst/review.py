"""A whole match, step by step: the chance of winning, the luck, and what each decision cost."""

from itertools import pairwise
from math import fsum
from typing import Any

from bots.analyst.luck import DECIMALS
from bots.analyst.model import chance_steps, model_of, score_of
from engine import CHANCE, State, apart
from engine.log import Log, game_of, replay
from engine.value_model import Model, after

Analysis = dict[str, Any]


class NoModel(ValueError):
    """A game that has no value model."""


def analyse(log: Log, seat: int | None = None) -> Analysis:
    """The analysis of a finished match, as docs/analysis.md describes it.

    With a seat, it holds only what that seat could work out at each step. So the other seat's
    decisions have no grade, which would tell of its secrets.
    """
    game = game_of(log)
    if game.value_model is None:
        raise NoModel(f"{game.title} has no value model, so its matches cannot be analysed.")
    return apart.with_log(_analyse, log, seat)


def _analyse(log: Log, seat: int | None) -> Analysis:
    game = game_of(log)
    model = model_of(game)
    assert model
    steps = [*replay(log)]
    last = after(*steps[-1]) if steps else game.new_state()
    unfinished = [state for state, _ in steps] + ([] if last.result else [last])
    ending = [score_of(last.result.winner)] if last.result else []
    if seat is None:
        values, lucks = model.values(unfinished) + ending, model.lucks(chance_steps(steps))
    else:
        values = model.outlooks([state.view(seat) for state in unfinished]) + ending
        changes = zip(steps, pairwise(values), strict=True)
        lucks = [now - before for (state, _), (before, now) in changes if state.actor == CHANCE]

    rows: list[Analysis] = [{"value": round(value, 4)} for value in values[1:]]
    unused = iter(lucks)
    for number, (row, (state, step)) in enumerate(zip(rows, steps, strict=True)):
        if state.actor == CHANCE:
            row["luck"] = round(next(unused), DECIMALS)
        elif seat in (None, state.actor):
            row |= _grade(model, state, step, forced=number < log.get("opening", 0))
    return {
        "model": model.name,
        "score": score_of(log["result"]["winner"]),
        "luck": round(fsum(lucks), DECIMALS),
        "start": round(values[0], 4),
        "steps": rows,
    }


def _grade(model: Model, state: State, action: str, *, forced: bool) -> Analysis:
    assert state.actor is not None
    view, actions = state.view(state.actor), [action] if forced else state.actions()
    worths = model.worths(view, actions) if len(actions) > 1 else {action: 0.0}
    best = max(worths, key=worths.__getitem__)
    loss = round(worths[best] - worths[action], 4)
    return {"loss": loss, "best": best if loss else action, "kind": model.kind(view, action)}
