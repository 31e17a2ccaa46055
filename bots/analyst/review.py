"""A whole match, step by step: the chance of winning, the luck, and what each decision cost."""

from collections.abc import Sequence
from itertools import pairwise
from math import fsum
from typing import Any

from bots.analyst.luck import DECIMALS
from bots.analyst.model import chance_steps, model_of, score_of
from bots.analyst.words import add_better_moves, summary
from engine import CHANCE, State, apart
from engine.log import Log, game_of, replay
from engine.outcome import forfeits
from engine.value_model import Model, Step, after

Analysis = dict[str, Any]

LEAST_LOSS = 0.005  # any less would be told as 0%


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
    if seat is None or not game.has_secrets:
        lucks = model.whole_lucks(chance_steps(steps))
        values = _led_by_luck(model.values(unfinished) + ending, steps, lucks)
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
    score, start = score_of(log["result"]["winner"]), round(values[0], 4)
    luck = round(fsum(lucks), DECIMALS)
    forfeit = round(score - values[-1], 4) if forfeits(game, log["result"]) else 0.0
    analysis = {
        "model": model.name,
        "score": score,
        "start": start,
        "luck": luck,
        "play": round(score - start - luck - forfeit, DECIMALS),
        "forfeit": forfeit,
        "steps": rows,
    }
    if seat is None:
        analysis["summary"] = summary(analysis, log["result"]["reason"])
        add_better_moves(log, steps, rows)
    return analysis


def worst_decision(log: Log, analysis: Analysis, seat: int) -> int | None:
    """The index of the step that cost a seat most, if any cost it enough to speak of."""
    rows = analysis["steps"]
    own = [index for index, step in enumerate(log["steps"]) if step["actor"] == seat]
    worst = max(own, key=lambda index: rows[index]["loss"], default=None)
    return worst if worst is not None and rows[worst]["loss"] >= LEAST_LOSS else None


def _led_by_luck(values: list[float], steps: Sequence[Step], lucks: Sequence[float]) -> list[float]:
    """The values, mended so that each chance step moves them by its luck.

    A model's guess before a roll is not quite the mean of its guesses after it. The mean is the
    better of the two, and the difference belongs to the decision that led to the roll.
    """
    mended, unused = [values[-1]], [*lucks]
    for (state, _), value in zip(reversed(steps), reversed(values[:-1]), strict=True):
        mended.append(mended[-1] - unused.pop() if state.actor == CHANCE else value)
    return [min(max(value, 0.0), 1.0) for value in reversed(mended)]


def _grade(model: Model, state: State, action: str, *, forced: bool) -> Analysis:
    assert state.actor is not None
    view, actions = state.view(state.actor), [] if forced else state.actions()
    if action not in actions:  # a game with `accepts` lists only some
        actions.append(action)
    worths = model.worths(view, actions) if len(actions) > 1 else {action: 0.0}
    best = max(worths, key=worths.__getitem__)
    loss = round(worths[best] - worths[action], 4)
    return {"loss": loss, "best": best if loss else action, "kind": model.kind(view, action)}
