"""The record of a match, and its check against the rules, the seed and its result."""

import hashlib
import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from engine import openspiel
from engine.dice import Dice, opening_steps, stand_in_action
from engine.game import Game, UnknownGame
from engine.outcome import FORFEITS, RESIGNED, finishes, winner
from engine.registry import find_game, load_game
from engine.state import CHANCE, FIRST, AtOnce, IllegalAction, Result, State, round_of

Log = dict[str, Any]

FORMAT = 1

_HOW_TO_ADD_A_GAME = " If you have its file, name that in ESCALERA_GAMES."
# No site can offer it, but sites have stored matches of it.
_HYPER_BACKGAMMON = re.compile(r"backgammon\(hyper_backgammon=[Tt]rue\)")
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
    game = game_of(log)
    state = game.new_state()
    for number, step in enumerate(_field(log, "steps", "The log", list), start=1):
        before = state.copy()
        yield before, _take(game, state, step, number)


def verify(log: object) -> None:
    """Raise BadLog, naming the first wrong step (from 1), unless this is a true and whole log."""
    game = game_of(log)
    state = game.new_state()
    seed = _field(log, "seed", "The log", str, type(None))
    steps = _field(log, "steps", "The log", list)
    dice = None if seed is None else Dice(seed)
    opening = iter(_opening(log, game, seed))
    played: set[int] = set()
    stood_in: set[int] = set()
    for number, step in enumerate(steps, start=1):
        actor = state.actor
        due = dice.roll(state) if dice and actor == CHANCE else next(opening, None)
        if game.has_stand_ins and due is None and actor is not None and actor != CHANCE:
            if isinstance(step, dict) and step.get("stand_in") is True:
                stood_in.add(actor)
                due = None if seed is None else stand_in_action(seed, number - 1, state.actions())
            elif actor in stood_in:
                raise BadLog(f"Step {number} must be a stand-in's, since seat {actor} had left.")
            else:
                played.add(actor)
        action = _take(game, state, step, number)
        if due is not None and action != due:
            raise BadLog(f"Step {number} is {action!r}, but the seed gives {due!r}.")
    result = _field(log, "result", "The log", dict)
    _check_result(game, result, _forfeits(game, result, played, stood_in), state, len(steps))


def logged_result(game: Game, result: Result, forfeits: Mapping[int, str]) -> Log:
    """A result as a log has it, given the seats for which a stand-in played."""
    logged: Log = {"winner": result.winner, "reason": result.reason}
    if result.detail:
        logged["detail"] = result.detail
    if result.scores is not None:
        logged["scores"] = [*result.scores]
    if forfeits:
        logged["forfeits"] = {str(seat): forfeits[seat] for seat in sorted(forfeits)}
    return logged | {"winner": winner(finishes(game, logged))}


def moments(log: Log) -> list[list[Log]]:
    """The steps of a true log, with those together that were taken at once."""
    state = game_of(log).new_state()
    if not isinstance(state, AtOnce):
        return [[step] for step in log["steps"]]
    found: list[list[Log]] = []
    left = 0
    for step in log["steps"]:
        if not left:
            found.append([])
            left = len(state.still_to_move()) or 1
        found[-1].append(step)
        state.apply(step["action"])
        left -= 1
    return found


def first_mover(log: Log) -> int | None:
    """The seat that the lots named, in a game that draws them; else the first that acted."""
    steps = log["steps"]
    lots = (FIRST.get(step["action"]) for step in steps if step["actor"] == CHANCE)
    movers = (step["actor"] for step in steps if step["actor"] != CHANCE)
    return next((seat for seat in lots if seat is not None), next(movers, None))


def step_of_forfeit(log: Log, seat: int) -> int:
    """From 1: where that seat's stand-in took over, or else just after the log's end."""
    for number, step in enumerate(log["steps"], start=1):
        if step["actor"] == seat and step.get("stand_in"):
            return number
    return len(log["steps"]) + 1


def course(log: Log) -> str:
    """A digest of a match's steps and result. Two matches with the same one are a repeat."""
    result = log["result"]
    told = [*(step["action"] for step in log["steps"]), result["winner"], result["reason"]]
    told += sorted(result.get("forfeits", {}))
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
    if not (isinstance(log, dict) and "opening" in log):
        return []
    length, steps = _field(log, "opening", "The log", int), log["steps"]
    if seed is None:
        return []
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
    is_plain = re.fullmatch(r"\w+", spelled) and name == spelled.replace("_", "-")
    is_plain = is_plain or (_HYPER_BACKGAMMON.fullmatch(spelled) and not find_game(name, rules))
    game = openspiel.load(source) if is_plain else find_game(name, rules)
    if game and game.name == name and game.log_notes.get("openspiel", {}).get("game") == spelled:
        return game
    shown = repr(source[:200])
    raise UnknownGame(f"The log is of {shown}. If you trust it, list that in ESCALERA_GAMES.")


def _take(game: Game, state: State, step: object, number: int) -> str:
    where = f"Step {number}"
    actor: int = _field(step, "actor", where, int)
    action: str = _field(step, "action", where, str)
    if state.actor is not None and actor != state.actor:
        given, due = _actor(game, actor), _actor(game, state.actor)
        raise BadLog(f"{where} is given to {given}, but {due} was to act.")
    try:
        state.apply(action)
    except IllegalAction as error:
        raise BadLog(f"{where}: {error}") from None
    return action


def _actor(game: Game, actor: int) -> str:
    if actor == CHANCE:
        return "chance"
    return f"{'seat' if actor in range(game.seats) else 'actor'} {reprlib.repr(actor)}"


def _forfeits(game: Game, result: Log, played: set[int], stood_in: set[int]) -> dict[int, str]:
    """The result's forfeits, once they fit the seats that played and those that had a stand-in."""
    logged = _field(result, "forfeits", "The result", dict) if "forfeits" in result else {}
    seats = {str(seat): seat for seat in range(game.seats) if game.has_stand_ins}
    for key, reason in logged.items():
        said = f"The result has the forfeit {reprlib.repr({key: reason})}"
        if key not in seats or reason not in (*FORFEITS, RESIGNED):
            raise BadLog(f"{said}, which this game cannot have.")
        # A bot may fail while it loads. After that, it fails only when it is asked.
        while_loading = seats[key] not in played and reason != "illegal"
        if not (seats[key] in stood_in or while_loading or reason == RESIGNED):
            raise BadLog(f"{said}, but no stand-in played for that seat.")
    forfeits = {seats[key]: reason for key, reason in logged.items()}
    if missing := stood_in - forfeits.keys():
        raise BadLog(f"A stand-in played for seat {min(missing)}, but the result has no forfeit.")
    return forfeits


def _check_result(
    game: Game, result: Log, forfeits: Mapping[int, str], state: State, steps: int
) -> None:
    won = _field(result, "winner", "The result", int, type(None))
    reason = _field(result, "reason", "The result", str)
    if "detail" in result:
        _field(result, "detail", "The result", str, type(None))
    said, true = f"The result says {_verdict(won, reason)}", {}
    if state.result is not None:
        true = logged_result(game, state.result, forfeits)
        if (won, reason) != (true["winner"], true["reason"]):
            verdict = _verdict(true["winner"], true["reason"])
            raise BadLog(f"{said}, but after step {steps} the rules say {verdict}.")
    elif game.has_stand_ins or reason not in (*FORFEITS, RESIGNED):
        raise BadLog(f"The log is cut off: the match is not over, and step {steps + 1} is missing.")
    elif won not in (0, 1):
        raise BadLog(f"{said}, but a forfeit is won by seat 0 or seat 1.")
    elif reason != RESIGNED:
        while_loading = steps == 0 and reason != "illegal"
        if 1 - won not in round_of(state, game.seats) and not while_loading:
            raise BadLog(f"{said}, but step {steps + 1} was not seat {1 - won}'s to take.")
    if result.get("scores") != true.get("scores"):
        raise BadLog(
            f"The result has the scores {reprlib.repr(result.get('scores'))}, "
            f"but the rules give {true.get('scores') or 'none'}."
        )


def _verdict(won: int | None, reason: str) -> str:
    outcome = "a draw" if won is None else f"a win for seat {reprlib.repr(won)}"
    return f"{outcome} ({reprlib.repr(reason)})"
