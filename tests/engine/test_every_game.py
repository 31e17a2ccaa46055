"""The suite for every game on our own two, and what only their ledgers can tell."""

import json
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest

from engine import GAMES, load_game, replay
from engine.checks import CHECKS, Trial, flaw_of
from engine.log import verify
from engine.referee import Referee
from tests.engine.ledgers import LEDGERS
from tests.engine.playing import assert_drawn_as_expected, moments, play, play_out, some_moments

pytestmark = pytest.mark.parametrize("game", GAMES)


@cache
def trial(game):
    return Trial(load_game(game), matches=6)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_the_suite_for_every_game(game, check):
    assert flaw_of(check, trial(game)) is None


def test_many_more_matches_end_for_a_reason_that_the_game_explains(game):
    rules, rng = load_game(game), Random(1)
    for _ in range(200):
        result = play_out(rules.new_state(), rng).result
        assert result.reason in rules.reasons
        assert result.winner in (0, 1, None)


def test_it_has_secret_steps_and_a_sampled_state_guesses_at_them(game):
    rng, differing = Random(7), 0
    assert any(state.seen_by(1, step) != step for state, step in moments(game) if step)
    for state, _ in moments(game):
        for seat in (0, 1):
            twin = load_game(game).state_from_view(state.view(seat), rng)
            differing += twin.view(1 - seat) != state.view(1 - seat)
    assert differing > len(moments(game))


def test_pieces_units_and_cards_are_conserved(game):
    for state, _ in moments(game):
        LEDGERS[game].check_conserved([state.view(0), state.view(1)])


def test_a_log_replays_to_the_same_result(game):
    rng = Random(6)
    for seed in "abcde":
        log = Referee(load_game(game), seed).play([lambda turn: rng.choice(turn.actions)] * 2)
        verify(json.loads(json.dumps(log)))
        states, steps = zip(*replay(log), strict=True)
        assert [state.actor for state in states] == [step["actor"] for step in log["steps"]]
        result = play(states[-1], steps[-1]).result
        assert (result.winner, result.reason) == (log["result"]["winner"], log["result"]["reason"])


def test_matches_of_a_separate_implementation_have_the_same_actions_and_results(game):
    path = Path(__file__).parent / game.replace("-", "_") / "worked-matches.jsonl"
    for log in map(json.loads, path.read_text().splitlines()):
        verify(log)
        for (state, _), step in zip(replay(log), log["steps"], strict=True):
            assert sorted(state.actions()) == sorted(step.get("legal", []))


def test_a_sampled_state_can_be_played_to_the_end(game):
    rng = Random(8)
    for state, _ in some_moments(game, 10):
        for seat in (0, 1):
            twin = play_out(load_game(game).state_from_view(state.view(seat), rng), rng)
            LEDGERS[game].check_conserved([twin.view(0), twin.view(1)])


def test_a_sampled_state_draws_the_unknowns_uniformly(game):
    rules, ledger, rng = load_game(game), LEDGERS[game], Random(9)
    for at, (state, _) in enumerate(some_moments(game, 2)):
        seat = at % 2
        view, counts = state.view(seat), Counter()
        for _ in range(500):
            counts.update(ledger.secrets(rules.state_from_view(view, rng).view(1 - seat)))
        assert_drawn_as_expected(counts, 500, ledger.chances_of_secrets(view))
