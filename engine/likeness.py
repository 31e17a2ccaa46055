"""Whether stored matches go the same way under an edited game. Bots reach what chance does not."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from engine import apart
from engine.faults import GameFault
from engine.game import Game
from engine.state import IllegalAction


class _Course(NamedTuple):
    choices_and_result: str
    last_views: list[Mapping[str, Any]]


def play_alike(kept: Game, edited: Game, matches: list[list[str]]) -> bool:
    """A view may gain a key, as for a drawing, but must keep what it showed."""
    try:
        before = apart.call(kept, _courses, matches)
    except GameFault:
        return True  # there is nothing to hold the edit against
    try:
        after = apart.call(edited, _courses, matches)
    except GameFault:
        return False
    # A match that the kept rules forbid is from before a change that was accepted.
    return all(_alike(old, new) for old, new in zip(before, after, strict=True) if old)


def _alike(old: _Course, new: _Course | None) -> bool:
    if not new or old.choices_and_result != new.choices_and_result:
        return False
    views = zip(old.last_views, new.last_views, strict=True)
    return all({**now, **was} == now for was, now in views)


def _courses(game: Game, matches: list[list[str]]) -> list[_Course | None]:
    return [_course(game, steps) for steps in matches]


def _course(game: Game, steps: list[str]) -> _Course | None:
    state, digest = game.new_state(), hashlib.sha256()
    for step in steps:
        digest.update(repr((state.actor, state.actions(), state.chances())).encode())
        try:
            state.apply(step)
        except IllegalAction:
            return None
    end = state.result
    digest.update(repr(end and (end.winner, end.reason, end.scores)).encode())
    return _Course(digest.hexdigest(), [state.view(seat) for seat in range(game.seats)])
