"""Seeded random matches, for the tests of every game."""

from functools import cache
from random import Random

from engine import load_game
from engine.checks import CHECKS, Trial, flaw_of
from engine.frames import lines_and_steps
from engine.state import random_step


def play(state, *steps):
    for step in steps:
        state.apply(step)
    return state


def first_flaw(game, matches):
    """What `check-game` would say is wrong, found in this process."""
    trial = Trial(game, matches)
    return next((str(flaw) for check in CHECKS if (flaw := flaw_of(check, trial))), None)


def narrate(log):
    return [line for line, _ in lines_and_steps(log)]


def play_out(state, rng):
    while state.actor is not None:
        state.apply(random_step(state, rng))
    return state


@cache
def moments(game, matches=6):
    """(state, next step) all through some matches. The step is None at each end. Shared: copy."""
    rng, found = Random(game), []
    for _ in range(matches):
        state = load_game(game).new_state()
        while state.actor is not None:
            step = random_step(state, rng)
            found.append((state.copy(), step))
            state.apply(step)
        found.append((state, None))
    return found


def some_moments(game, each):
    """So many moments of each phase, spread over the matches."""
    phases = {}
    for state, step in moments(game):
        phases.setdefault(state.view(0)["phase"], []).append((state, step))
    return [m for found in phases.values() for m in Random(0).sample(found, min(each, len(found)))]


def assert_drawn_as_expected(counts, draws, expected):
    """Each count is within 4.5 standard deviations of its chance, give or take a rare draw."""
    assert set(counts) <= set(expected)
    for key, chance in expected.items():
        spread = (draws * chance * (1 - chance)) ** 0.5
        assert abs(counts[key] - draws * chance) <= 4.5 * spread + 2, key
