"""The record of a match, and its check against the rules, the seed and its result."""

import hashlib
import reprlib
from collections.abc import Iterator
from typing import Any

from engine import openspiel
from engine.dice import Dice, opening_steps
from engine.game import Game, UnknownGame
from engine.registry import find_game, load_game
from engine.state import CHANCE, FIRST, IllegalAction, State

Log = dict[str, Any]

FORMAT = 1
FAILINGS = {
    "illegal": "did not answer with a legal action",
    "timeout": "ran out of time",
    "crash": "crashed",
    "memory": "ran out of memory",
}
FORFEITS = tuple(FAILINGS)
RESIGNED = "resigned"

_HOW_TO_ADD_A_GAME = " If you have its file, name that in ESCALERA_GAMES."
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
    state = game_of(log).new_state()
    for number, step in enumerate(_field(log, "steps", "The log", list), start=1):
        before = state.copy()
        yield before, _take(state, step, number)


def verify(log: object) -> None:
    """Raise BadLog, naming the first wrong step (from 1), unless this is a true and whole log."""
    game = game_of(log)
    state = game.new_state()
    seed = _field(log, "seed", "The log", str, type(None))
    steps = _field(log, "steps", "The log", list)
    dice = None if seed is None else Dice(seed)
    opening = iter(_opening(log, game, seed))
    for number, step in enumerate(steps, start=1):
        due = dice.roll(state) if dice and state.actor == CHANCE else next(opening, None)
        action = _take(state, step, number)
        if due is not None and action != due:
            raise BadLog(f"Step {number} is {action!r}, but the seed gives {due!r}.")
    _check_result(_field(log, "result", "The log", dict), state, len(steps))


def first_mover(log: Log) -> int | None:
    """The seat that the lots named, in a game that draws them; else the first that acted."""
    steps = log["steps"]
    lots = (FIRST.get(step["action"]) for step in steps if step["actor"] == CHANCE)
    movers = (step["actor"] for step in steps if step["actor"] != CHANCE)
    return next((seat for seat in lots if seat is not None), next(movers, None))


def course(log: Log) -> str:
    """A digest of a match's steps and result. Two matches with the same one are a repeat."""
    result = log["result"]
    told = [*(step["action"] for step in log["steps"]), result["winner"], result["reason"]]
    return hashlib.sha256(repr(told).encode()).hexdigest()[:32]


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


def _opening(log: object, game: Game, seed: str | None) -> list[str]:
    """The first actions, if the log says that the seed chose them."""
    if seed is None or not (isinstance(log, dict) and "opening" in log):
        return []
    length, steps = _field(log, "opening", "The log", int), log["steps"]
    opening = opening_steps(game.new_state, seed, game.opening)
    if length != len(opening):
        said = f"The log has an opening of {reprlib.repr(length)} steps"
        raise BadLog(f"{said}, but the seed gives one of {len(opening)}.")
    if len(steps) < length:
        raise BadLog(f"The log is cut off: step {len(steps) + 1} of its opening is missing.")
    return opening


def game_of(log: object) -> Game:
    """The game and the version of its rules that a log names. Or BadLog."""
    version = _field(log, "format", "The log", int)
    if version != FORMAT:
        raise BadLog(f"The log has format {reprlib.repr(version)}; this engine reads {FORMAT}.")
    name, rules = _field(log, "game", "The log", str), _field(log, "rules", "The log", int)
    assert isinstance(log, dict)
    try:
        if "openspiel" in log:
            return _openspiel_game(name, rules, _field(log, "openspiel", "The log", dict))
        return load_game(name, rules)
    except UnknownGame as error:
        hint = "" if find_game(name) or "openspiel" in log else _HOW_TO_ADD_A_GAME
        raise BadLog(f"{error}{hint}") from None


def _openspiel_game(name: str, rules: int, note: Log) -> Game:
    """Parameters can name a file or ask for any amount of memory, so a log may not bring them."""
    spelled = _field(note, "game", 'The "openspiel" note', str)
    source = f"{openspiel.PREFIX}{spelled}{f'@{rules}' if rules != 1 else ''}"
    game = openspiel.load(source) if spelled.isidentifier() else find_game(name, rules)
    if game and game.name == name and game.log_notes.get("openspiel", {}).get("game") == spelled:
        return game
    shown = repr(source[:200])
    raise UnknownGame(f"The log is of {shown}. If you trust it, list that in ESCALERA_GAMES.")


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
    elif reason not in (*FORFEITS, RESIGNED):
        raise BadLog(f"The log is cut off: the match is not over, and step {steps + 1} is missing.")
    elif winner not in (0, 1):
        raise BadLog(f"{said}, but a forfeit is won by seat 0 or seat 1.")
    elif reason != RESIGNED:
        # Either bot may fail while it loads. After that, a bot fails only when it is asked.
        while_loading = steps == 0 and reason != "illegal"
        if state.actor != 1 - winner and not while_loading:
            raise BadLog(f"{said}, but step {steps + 1} was not seat {1 - winner}'s to take.")


def _verdict(winner: int | None, reason: str) -> str:
    outcome = "a draw" if winner is None else f"a win for seat {reprlib.repr(winner)}"
    return f"{outcome} ({reprlib.repr(reason)})"
