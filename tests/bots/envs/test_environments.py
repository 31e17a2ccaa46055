import ast
import json
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from bots.arena import Arena
from bots.envs import arrays_from_logs, gymnasium_env, pettingzoo_env
from bots.house import house_bundle
from bots.uploads import read_path
from engine import CHANCE, load_game, replay
from engine.log import BadLog, verify
from engine.referee import Referee

GAMES = ["vanguard", "nine-nations"]
GUIDE = (Path(__file__).parents[3] / "docs" / "learning.md").read_text()


def first_action(turn):
    return turn.actions[0]


def random_log(game, seed):
    rng = random.Random(seed)
    return Referee(load_game(game), str(seed)).play([lambda turn: rng.choice(turn.actions)] * 2)


def play_out(env, seed):
    """The rewards of one match in which the learner always takes its last legal action."""
    env.reset(seed=seed)
    rewards, is_over = [], False
    while not is_over:
        _, reward, is_over, _, _ = env.step(np.flatnonzero(env.action_masks())[-1])
        rewards.append(reward)
    return rewards


# PettingZoo warns of every masked observation that is not from one of its own games.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_checks_pass(game):
    api_test(pettingzoo_env(game), num_cycles=200)
    seed_test(lambda: pettingzoo_env(game), num_cycles=100)


@pytest.mark.parametrize("game", GAMES)
def test_gymnasiums_own_checks_pass(game, sandbox):
    with gymnasium_env(game, opponent="greedy") as env:
        check_env(env, skip_render_check=True, skip_close_check=True)
    check_env(gymnasium_env(game, first_action, render_mode="ansi"))


def test_the_spec_of_a_game_that_no_source_gives_makes_that_game_again():
    game = replace(load_game("nine-nations"), features=lambda view: [0.0])
    spec = gymnasium_env(game, first_action).spec
    assert gymnasium.make(spec).observation_space.shape == (1,)


def test_a_seed_repeats_a_match_against_a_bot_that_draws_lots(sandbox):
    with gymnasium_env("nine-nations", opponent="random") as env:
        logs = []
        for seed in (1, 2, 1):
            rewards = play_out(env, seed)
            logs.append(log := env.log())
            verify(log)
            assert not any(rewards[:-1])
            assert rewards[-1] == (1 if log["result"]["winner"] == env.seat else -1)
    assert logs[0] == logs[2] != logs[1]


def test_an_opponent_that_fails_is_not_beaten_in_silence(tmp_path, sandbox):
    bot = tmp_path / "bot.py"
    bot.write_text("LOADS = 1\n1 / LOADS\ndef act(turn):\n    return turn.nothing\n")
    with (
        gymnasium_env("vanguard", f"{bot}@LOADS=0") as env,
        pytest.raises(RuntimeError, match="Zero"),
    ):
        env.reset()
    with gymnasium_env("vanguard", bot, seat=0) as env, pytest.warns(UserWarning, match="line 4"):
        assert play_out(env, 1)[-1] == 1


def test_an_illegal_action_loses_and_a_number_that_is_no_action_is_refused():
    env = gymnasium_env("vanguard", first_action, seat=1)
    env.reset(seed=1)
    with pytest.raises(ValueError, match="from 0 to"):
        env.step(-1)
    with pytest.raises(RuntimeError, match="secrets"):
        env.log()
    assert env.step(env.game.all_actions.index("stop"))[1:] == (
        -1,
        True,
        False,
        {"reason": "illegal"},
    )
    verify(env.log())


def test_neither_the_features_nor_the_mask_show_the_other_seats_set_up():
    def seen_by_seat_1(pick):
        env, seen = pettingzoo_env("vanguard"), []
        env.reset(seed=1)
        for step in range(30):
            legal = np.flatnonzero(env.last()[0]["action_mask"])
            env.step(legal[pick if step < 11 else 0])
            seen += env.observe("player_1").values()
        return np.concatenate(seen), env.observe("player_0")["observation"]

    (one, own), (other, other_own) = seen_by_seat_1(0), seen_by_seat_1(-1)
    assert np.array_equal(one, other)
    assert not np.array_equal(own, other_own)


@pytest.mark.parametrize(
    ("game", "size", "total"), [("vanguard", 296, 5227442.13), ("nine-nations", 92, 204846.48)]
)
def test_the_features_stay_as_trained_bots_know_them(game, size, total):
    features = load_game(game).features
    states = [state for state, _ in replay(random_log(game, 1))]
    rows = [features(state.view(seat)) for state in states for seat in (0, 1)]
    assert {type(number) for row in rows for number in row} == {float}
    assert np.shape(rows)[1] == size
    assert f"{size} numbers" in GUIDE
    assert np.sum(rows @ np.arange(1, size + 1)) == pytest.approx(total, abs=0.01)


def test_a_game_without_features_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="needs both `features` and `all_actions`"):
        pettingzoo_env(replace(load_game("vanguard"), features=None))


def test_logs_become_a_row_for_each_decision(tmp_path):
    game, logs = load_game("nine-nations"), [random_log("nine-nations", seed) for seed in (1, 2)]
    path = tmp_path / "logs.jsonl"
    path.write_text("".join(json.dumps(log) + "\n" for log in logs))
    arrays = arrays_from_logs(path)
    decisions = [
        (number, log["result"]["winner"], state, action)
        for number, log in enumerate(logs)
        for state, action in replay(log)
        if state.actor != CHANCE
    ]
    for (number, winner, state, action), *row in zip(decisions, *arrays, strict=True):
        features, mask, index, result, seat, match = row
        assert np.allclose(features, game.features(state.view(state.actor)))
        assert [game.all_actions[at] for at in np.flatnonzero(mask)] == state.actions()
        assert (game.all_actions[index], seat, match) == (action, state.actor, number)
        assert result == (1 if winner == seat else -1)


def test_logs_that_do_not_belong_together_are_refused():
    log = random_log("nine-nations", 1)
    for logs, words in [
        ([], "no logs"),
        ([log, log | {"seed": "another"}], "Log 2: Step"),
        ([log, random_log("vanguard", 1)], "Log 2 is of"),
    ]:
        with pytest.raises(BadLog, match=words):
            arrays_from_logs(logs)


def test_without_the_extra_there_is_one_line_that_says_how_to_get_it():
    script = """
import sys
sys.modules["gymnasium"] = None
from bots.envs import gymnasium_env
gymnasium_env("vanguard")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith("Install it with: pip install gymnasium pettingzoo\n")


def test_the_guides_reward_follows_the_lead():
    """Its training needs PyTorch, so only what comes before that is run."""
    script = ast.parse(re.findall(r"(?ms)^```python\n(.*?)^```", GUIDE)[0])
    parts = [part for part in script.body if isinstance(part, ast.FunctionDef | ast.ClassDef)]
    names = {}
    exec("import gymnasium\n" + "\n".join(map(ast.unparse, parts)), names)
    env = gymnasium_env("nine-nations", first_action)
    wrapped = names["RewardTheLead"](env)
    wrapped.reset(seed=1)
    before = names["lead"](env.view())
    rewards = [wrapped.step(env.action_masks().argmax())[1] for _ in range(10)]
    assert any(rewards)
    assert sum(rewards) == pytest.approx(names["lead"](env.view()) - before)


def test_the_guides_bot_plays_in_the_sandbox(tmp_path, sandbox):
    game = load_game("nine-nations")
    (tmp_path / "bot.py").write_text(re.findall(r"(?ms)^```python\n(.*?)^```", GUIDE)[1])
    weight = np.random.default_rng(1).normal(size=(len(game.all_actions), 92))
    np.savez(tmp_path / "weights.npz", weight=weight, bias=weight[:, 0])
    with Arena() as arena:
        played = arena.play(game, [read_path(tmp_path), house_bundle(game.name, "random")], "1")
    assert played.log["result"]["reason"] == "countries"
