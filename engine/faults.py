"""A mistake in a game's rules, told with the line of the game at which to look."""

import traceback
from collections.abc import Sequence
from pathlib import Path

from engine.game import Game
from engine.sources import fault
from engine.state import CHANCE, LIMIT, AtOnce, State

_FRAMES_KEPT = 20


class GameFault(ValueError):
    """The rules failed in a match. It has no result, and no player is to blame."""

    game = ""
    rules = 0
    trace = ""
    steps: Sequence[str] = ()
    """From the start of the match. They and the message may tell its secrets."""


def failed(game: Game, flaw: str, steps: Sequence[str] = ()) -> GameFault:
    mistake = GameFault(f"The game {game.name} failed: {flaw}")
    mistake.game, mistake.rules, mistake.steps = game.name, game.rules, steps
    return mistake


def raised_by(game: Game, error: BaseException) -> GameFault:
    """What the game's own code raised, as its fault."""
    if isinstance(error, GameFault):
        return error
    code = next(iter(game.origin.files), "") or game.declared_at.rpartition(",")[0]
    mistake = failed(game, fault(error, code))
    mistake.trace = "".join(traceback.format_exception(error, limit=-_FRAMES_KEPT))
    return mistake


def why_stuck(game: Game, state: State) -> str | None:
    """Why a match that is not over cannot go on from here, or None if it can."""
    actor, in_play = state.actor, _line(state, "play", "apply")
    if actor is None:
        return f"{in_play}actor is None, but the match has no result. Call self.end()."
    if type(actor) is int and actor >= game.seats:
        return (
            f"{in_play}actor is {actor}, but the seats go from 0 to {game.seats - 1}. "
            f"If there are more, give the game seats={actor + 1} or more."
        )
    if type(actor) is not int or actor < CHANCE:
        return f"{in_play}actor is {actor!r}. It must be a seat's number, from 0, or CHANCE."
    if actor == CHANCE:
        if state.chances():
            return None
        return f"{_line(state, 'outcomes', 'chances')}actor is CHANCE, but there are no outcomes."
    if state.actions():
        return None
    who = "No seat has a" if isinstance(state, AtOnce) else f"Seat {actor} has no"
    return (
        f"{_line(state, 'legal_actions', 'actions')}{who} legal action, but the match is not over. "
        "End it with self.end(), or offer 'pass'."
    )


def why_unranked(game: Game, state: State) -> str | None:
    """Why the result of a match that is over cannot be ranked, or None if it can."""
    result = state.result
    assert result
    if result.scores is None and game.ranked_by == "score":
        flaw = "The game is ranked by score, but a match ended without scores."
        if result.reason == LIMIT:
            flaw += " It ran on to max_steps: raise that, or end every match before it."
    elif result.scores is not None and len(result.scores) != game.seats:
        flaw = f"The result needs a score for each of {game.seats} seats: {[*result.scores]}."
    elif result.winner not in (None, *range(game.seats)):
        flaw = f"The winner is {result.winner!r}. It must be a seat, or None."
    else:
        return None
    return f"{_line(state, 'play', 'apply')}{flaw}"


def _line(state: State, *methods: str) -> str:
    """Where the first of these methods that the state has begins."""
    codes = (getattr(getattr(type(state), name, None), "__code__", None) for name in methods)
    code = next(filter(None, codes), None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}: " if code else ""
