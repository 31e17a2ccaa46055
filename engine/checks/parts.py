"""Checks of what a game declares beside its rules."""

import json
from math import isfinite
from random import Random

from engine.checks.trial import Flaw, Trial, require
from engine.frames import frames, story_of
from engine.log import verify
from engine.referee import Referee
from engine.simple import PlainState, check_takes
from engine.state import CHANCE

_MANY = 10


def matches_vary(trial: Trial) -> None:
    """Chance or a seeded opening makes one match differ from the next."""
    rolls = any(moment.state.actor == CHANCE for moment in trial.moments)
    require(trial.game.has_chance or not rolls, "It has chance steps, so set has_chance=True.")
    require(
        rolls or trial.game.opening or not trial.game.has_chance,
        "No match had a chance step. Remove outcomes(), or set has_chance=False and opening=4.",
    )
    ends = [moment for moment in trial.moments if moment.state.result]
    if isinstance(ends[0].state, PlainState) and len({repr(end.match) for end in ends}) >= _MANY:
        hint = " In play(), actions is {seat: action}." if trial.game.at_once else ""
        require(
            len({trial.everything(end.state) for end in ends}) > 1,
            f"Every match ended in the same position, whatever was played.{hint}",
        )


def logs_verify_and_are_told(trial: Trial) -> None:
    """A match's log verifies, and becomes a replay for each seat."""
    rng = Random(6)
    for seed in "ab":
        log = Referee(trial.game, seed).play(
            [lambda turn: rng.choice(turn.actions)] * trial.game.seats
        )
        verify(json.loads(json.dumps(log)))
    story = story_of(log)
    if trial.game.words:
        check_takes(trial.game.words, "words", "before", "step", "after")
    if trial.game.situations:
        check_takes(trial.game.situations, "situations", "view", "made", "better")
    if text := trial.game.text:
        lines = text(trial.game.new_state().view(0))
        require(isinstance(lines, str), f"text() must return text, not {type(lines).__name__}.")
    for seat in (None, *trial.seats):
        for frame in frames(log, seat):
            words = frame.telling.words
            require(isinstance(words, str), f"words() must return a sentence, not {words!r}.")
            json.dumps(story.drawn(frame.board))


def the_grid_is_drawn_as_meant(trial: Trial) -> None:
    """In a grid that we draw, a seat's number is a piece of that seat."""
    if trial.game.drawing:
        return
    grids = [state.view(0).get("grid") or [] for state, *_ in trial.moments]
    numbers = {cell for grid in grids for row in grid for cell in row if type(cell) is int}
    pieces, others = numbers & {*trial.seats}, numbers - {*trial.seats}
    starts_full = all(cell == 0 for row in grids[0] for cell in row) and 0 in pieces
    if starts_full or (pieces and others):
        raise Flaw(
            f"In the grid, {min(pieces)} is drawn as a piece of seat {min(pieces)}. Use None for "
            "an empty cell, a seat's number for its piece, and text such as '1' for a count."
        )


def features_keep_their_shape(trial: Trial) -> None:
    """Features, if it has them, are always as many numbers."""
    if features := trial.game.features:
        require(trial.game.all_actions, "A learner needs all_actions as well as features.")
        size = len(features(trial.game.new_state().view(0)))
        for state, *_ in trial.some_moments(10):
            numbers = features(state.view(trial.seats[-1]))
            require(len(numbers) == size, f"features gave {size} numbers, then {len(numbers)}.")
            require(all(map(isfinite, numbers)), "features gave a number that is not finite.")
