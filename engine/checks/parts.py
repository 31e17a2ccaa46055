"""Checks of what a game declares beside its rules."""

import json
from math import isfinite
from random import Random

from engine.checks.trial import Trial, require
from engine.frames import frames, story_of
from engine.log import verify
from engine.referee import Referee
from engine.state import CHANCE


def matches_vary(trial: Trial) -> None:
    """Chance or a seeded opening makes one match differ from the next."""
    rolls = any(moment.state.actor == CHANCE for moment in trial.moments)
    require(trial.game.has_chance or not rolls, "It has chance steps, so set has_chance=True.")
    require(
        rolls or trial.game.opening or not trial.game.has_chance,
        "No match had a chance step. Remove outcomes(), or set has_chance=False and opening=4.",
    )


def logs_verify_and_are_told(trial: Trial) -> None:
    """A match's log verifies, and becomes a replay for each seat."""
    rng = Random(6)
    for seed in "ab":
        log = Referee(trial.game, seed).play([lambda turn: rng.choice(turn.actions)] * 2)
        verify(json.loads(json.dumps(log)))
    story = story_of(log)
    for seat in (None, 0, 1):
        for frame in frames(log, seat):
            words = frame.telling.words
            require(isinstance(words, str), f"words() must return a sentence, not {words!r}.")
            json.dumps(story.drawn(frame.board))


def features_keep_their_shape(trial: Trial) -> None:
    """Features, if it has them, are always as many numbers."""
    if features := trial.game.features:
        require(trial.game.all_actions, "A learner needs all_actions as well as features.")
        size = len(features(trial.game.new_state().view(0)))
        for state, _, _ in trial.some_moments(10):
            numbers = features(state.view(1))
            require(len(numbers) == size, f"features gave {size} numbers, then {len(numbers)}.")
            require(all(map(isfinite, numbers)), "features gave a number that is not finite.")
