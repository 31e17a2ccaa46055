"""A mistake in a game's rules, told with the line of the game at which to look."""

import traceback
from collections.abc import Sequence
from pathlib import Path

from engine.game import Game
from engine.sources import Mistake, mistake_in
from engine.state import CHANCE, LIMIT, AtOnce, Result, State

_FRAMES_KEPT = 20


class GameFault(ValueError):
    """The rules failed in a match. It has no result, and no player is to blame."""

    game = ""
    rules = 0
    line = ""
    trace = ""
    steps: Sequence[str] = ()
    """From the start of the match. They and the message may tell its secrets."""


def failed(game: Game, mistake: Mistake, steps: Sequence[str] = ()) -> GameFault:
    fault = GameFault(f"The game {game.name} failed: {mistake}")
    fault.game, fault.rules, fault.line, fault.steps = game.name, game.rules, mistake.line, steps
    return fault


def raised_by(game: Game, error: BaseException) -> GameFault:
    """What the game's own code raised, as its fault."""
    if isinstance(error, GameFault):
        return error
    code = next(iter(game.origin.files), "") or game.declared_at.rpartition(",")[0]
    fault = failed(game, mistake_in(error, code))
    fault.trace = "".join(traceback.format_exception(error, limit=-_FRAMES_KEPT))
    return fault


def mistake_at(game: Game, state: State) -> Mistake | None:
    """Why a match can neither go on from this state nor be ranked in it. None if it can."""
    result, actor = state.result, state.actor
    if why := _why_unranked(game, result) if result else _why_no_actor(game, actor):
        return Mistake(why, _line(state, "play", "apply"))
    if result or (state.chances() if actor == CHANCE else state.actions()):
        return None
    if actor == CHANCE:
        why = "actor is CHANCE, but there are no outcomes."
        return Mistake(why, _line(state, "outcomes", "chances"))
    who = "No seat has a" if isinstance(state, AtOnce) else f"Seat {actor} has no"
    why = f"{who} legal action, but the match is not over. End it with self.end(), or offer 'pass'."
    return Mistake(why, _line(state, "legal_actions", "actions"))


def _why_no_actor(game: Game, actor: object) -> str | None:
    if actor is None:
        return "actor is None, but the match has no result. Call self.end()."
    if type(actor) is not int or actor < CHANCE:
        return f"actor is {actor!r}. It must be a seat's number, from 0, or CHANCE."
    if actor >= game.seats:
        return (
            f"actor is {actor}, but the seats go from 0 to {game.seats - 1}. "
            f"If there are more, give the game seats={actor + 1} or more."
        )
    return None


def _why_unranked(game: Game, result: Result) -> str | None:
    if result.scores is None and game.ranked_by == "score":
        why = "The game is ranked by score, but a match ended without scores."
        if result.reason == LIMIT:
            why += " It ran on to max_steps: raise that, or end every match before it."
        return why
    if result.scores is not None and len(result.scores) != game.seats:
        return f"The result needs a score for each of {game.seats} seats: {[*result.scores]}."
    if result.winner not in (None, *range(game.seats)):
        return f"The winner is {result.winner!r}. It must be a seat, or None."
    return None


def _line(state: State, *methods: str) -> str:
    """Where the first of these methods that the state has begins."""
    codes = (getattr(getattr(type(state), name, None), "__code__", None) for name in methods)
    code = next(filter(None, codes), None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else ""
