"""The suite that every game must pass, over seeded random matches."""

import copy
import json
import pickle
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from engine import CHANCE, GAMES, IllegalAction, load_game, replay
from engine.log import FORFEITS, verify
from engine.referee import Referee
from tests.engine.ledgers import LEDGERS
from tests.engine.playing import (
    assert_drawn_as_expected,
    everything,
    moments,
    play,
    play_out,
    some_moments,
)

pytestmark = pytest.mark.parametrize("game", GAMES)

JUNK = [None, 0, 1.5, True, b"roll", ["roll"], ("roll",), {"roll": 1}, {"roll"}, object(), "", " "]
JUNK += ["?", "dice", "dice 7", "dice 0 1 2 3", "dice 6 5 4 3", "dice 2 1", "first 2", "x" * 10_000]


def legal(state):
    return state.actions() or [*state.chances()]


def test_every_match_ends_for_a_reason_that_the_game_explains(game):
    rules, rng = load_game(game), Random(1)
    for _ in range(200):
        state = play_out(rules.new_state(), rng)
        assert state.result.reason in rules.reasons
        assert state.result.reason not in FORFEITS
        assert state.result.winner in (0, 1, None)


def test_a_seat_has_actions_chance_has_outcomes_and_the_end_has_a_result(game):
    for state, _ in moments(game):
        assert bool(state.actions()) == (state.actor in (0, 1))
        assert bool(state.chances()) == (state.actor == CHANCE)
        assert bool(state.result) == (state.actor is None)


def test_actions_are_distinct_and_in_the_order_of_all_actions(game):
    all_actions = load_game(game).all_actions
    index = {action: at for at, action in enumerate(all_actions)}
    assert len(index) == len(all_actions)
    for state, _ in moments(game):
        assert state.actions() == sorted(set(state.actions()), key=index.__getitem__)


def test_chances_add_up_to_one_and_sample_follows_them(game):
    rng = Random(2)
    for state, _ in some_moments(game, 5):
        if state.actor == CHANCE:
            assert sum(state.chances().values()) == pytest.approx(1)
            counts = Counter(state.sample(rng) for _ in range(10_000))
            assert_drawn_as_expected(counts, 10_000, state.chances())
        else:
            with pytest.raises(ValueError, match="no chance step"):
                state.sample(rng)


def test_each_listed_step_applies_and_leaves_other_copies_alone(game):
    for state, _ in some_moments(game, 12):
        before = everything(state)
        for step in legal(state):
            assert everything(play(state.copy(), step)) != before
        play_out(state.copy(), Random(3))
        assert everything(state) == before


def test_anything_else_raises_and_changes_nothing(game):
    known = {*load_game(game).all_actions, *(step for _, step in moments(game))}
    for state, step in some_moments(game, 4):
        state, before = state.copy(), everything(state)
        near = [f"{step} ", f" {step}", f"{step}\n", f"{step}".upper(), f"{step}".replace(" ", "_")]
        allowed = legal(state)
        for wrong in [*JUNK, *near, *known]:
            if wrong not in allowed:
                with pytest.raises(IllegalAction):
                    state.apply(wrong)
        assert everything(state) == before


def test_what_a_state_hands_out_can_be_changed_without_harm(game):
    def wreck(value):
        if isinstance(value, list | dict):
            for part in value.values() if isinstance(value, dict) else value:
                wreck(part)
            value.clear()

    for state, _ in some_moments(game, 5):
        before = copy.deepcopy(everything(state))
        view = state.view(0)
        twin = load_game(game).state_from_view(view, Random(4))
        wreck([state.actions(), state.chances(), view, state.view(1)])
        assert everything(state) == before
        assert twin.view(0) == state.view(0)


def test_a_state_survives_pickle_and_deepcopy(game):
    for state, _ in some_moments(game, 2):
        end = everything(play_out(state.copy(), Random(5)))
        for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
            assert everything(play_out(twin, Random(5))) == end


def test_pieces_units_and_cards_are_conserved(game):
    for state, _ in moments(game):
        LEDGERS[game].check_conserved([state.view(0), state.view(1)])


def test_a_view_is_plain_json_and_only_for_a_seat(game):
    for state, _ in some_moments(game, 10):
        assert json.loads(json.dumps(state.view(1))) == state.view(1)
        for stranger in (CHANCE, None, 2):
            with pytest.raises(ValueError, match="A seat is 0 or 1"):
                state.view(stranger)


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


def test_a_secret_step_looks_the_same_whatever_it_was(game):
    secrets = [
        (state, seat)
        for state, step in moments(game)
        for seat in (0, 1)
        if step and state.seen_by(seat, step) != step
    ]
    assert secrets
    for state, seat in secrets:
        assert seat != state.actor
        sights = set()
        for step in legal(state):
            after = play(state.copy(), step)
            own = after.actions() if after.actor == seat else None
            sights.add(json.dumps([state.seen_by(seat, step), after.actor, after.view(seat), own]))
        assert len(sights) == 1


def test_a_sampled_state_differs_only_in_what_the_seat_cannot_know(game):
    rng, differing = Random(7), 0
    for state, step in moments(game):
        for seat in (0, 1):
            twin = load_game(game).state_from_view(state.view(seat), rng)
            assert twin.view(seat) == state.view(seat)
            assert (twin.actor, twin.result) == (state.actor, state.result)
            assert state.actor != seat or twin.actions() == state.actions()
            assert not step or twin.seen_by(seat, step) == state.seen_by(seat, step)
            differing += twin.view(1 - seat) != state.view(1 - seat)
    assert differing > len(moments(game))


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
