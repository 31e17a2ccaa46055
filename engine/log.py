"""The record of a match, and its check against the rules, the seed and its result."""

import reprlib
from collections.abc import Iterator
from typing import Any

from engine.dice import Dice
from engine.games import UnknownGame, load_game
from engine.state import CHANCE, IllegalAction, State

Log = dict[str, Any]

FORMAT = 1
FORFEITS = ("illegal", "timeout", "crash", "memory")

_ACTORS = {0: "seat 0", 1: "seat 1", CHANCE: "chance"}
_KINDS = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    type(None): "null",
}


class BadLog(ValueError):
    """Something that is no log, or a log that the rules or its seed contradict."""


def replay(log: Log) -> Iterator[tuple[State, str]]:
    """Yield a copy of the state before each step, and the step.

    Raises BadLog at a step that the rules forbid. The dice and the result are left to `verify`.
    """
    state = _opening(log)
    for number, step in enumerate(_field(log, "steps", "The log", list), start=1):
        before = state.copy()
        yield before, _take(state, step, number)


def verify(log: object) -> None:
    """Raise BadLog, naming the first wrong step (from 1), unless this is a true and whole log."""
    state = _opening(log)
    seed = _field(log, "seed", "The log", str, type(None))
    steps = _field(log, "steps", "The log", list)
    dice = None if seed is None else Dice(seed)
    for number, step in enumerate(steps, start=1):
        due = dice.roll(state) if dice and state.actor == CHANCE else None
        action = _take(state, step, number)
        if due is not None and action != due:
            raise BadLog(f"Step {number} is {action!r}, but the seed gives {due!r}.")
    _check_result(_field(log, "result", "The log", dict), state, len(steps))


def _field(holder: object, key: str, where: str, *kinds: type) -> Any:
    if not isinstance(holder, dict):
        raise BadLog(f"{where} must be a JSON object, not {reprlib.repr(holder)}.")
    if key not in holder:
        raise BadLog(f'{where} has no "{key}".')
    value = holder[key]
    if isinstance(value, bool) or not isinstance(value, kinds):
        wanted = " or ".join(_KINDS[kind] for kind in kinds)
        raise BadLog(f'{where} must have {wanted} as its "{key}", not {reprlib.repr(value)}.')
    return value


def _opening(log: object) -> State:
    version = _field(log, "format", "The log", int)
    if version != FORMAT:
        raise BadLog(f"The log has format {reprlib.repr(version)}; this engine reads {FORMAT}.")
    name, rules = _field(log, "game", "The log", str), _field(log, "rules", "The log", int)
    try:
        return load_game(name, rules).new_state()
    except UnknownGame as error:
        raise BadLog(str(error)) from None


def _take(state: State, step: object, number: int) -> str:
    where = f"Step {number}"
    actor: int = _field(step, "actor", where, int)
    action: str = _field(step, "action", where, str)
    if state.actor is not None and actor != state.actor:
        named = _ACTORS.get(actor) or f"actor {reprlib.repr(actor)}"
        raise BadLog(f"{where} is given to {named}, but {_ACTORS[state.actor]} was to act.")
    try:
        state.apply(action)
    except IllegalAction as error:
        raise BadLog(f"{where}: {error}") from None
    return action


def _check_result(result: Log, state: State, steps: int) -> None:
    winner = _field(result, "winner", "The result", int, type(None))
    reason = _field(result, "reason", "The result", str)
    if "detail" in result:
        _field(result, "detail", "The result", str, type(None))
    said = f"The result says {_verdict(winner, reason)}"
    if state.result is not None:
        if (winner, reason) != (state.result.winner, state.result.reason):
            true = _verdict(state.result.winner, state.result.reason)
            raise BadLog(f"{said}, but after step {steps} the rules say {true}.")
    elif reason not in FORFEITS:
        raise BadLog(f"The log is cut off: the match is not over, and step {steps + 1} is missing.")
    elif winner not in (0, 1):
        raise BadLog(f"{said}, but a forfeit is won by seat 0 or seat 1.")
    else:
        # Either bot may fail while it loads. After that, a bot fails only when it is asked.
        while_loading = steps == 0 and reason != "illegal"
        if state.actor != 1 - winner and not while_loading:
            raise BadLog(f"{said}, but step {steps + 1} was not seat {1 - winner}'s to take.")


def _verdict(winner: int | None, reason: str) -> str:
    outcome = "a draw" if winner is None else f"a win for seat {reprlib.repr(winner)}"
    return f"{outcome} ({reprlib.repr(reason)})"
