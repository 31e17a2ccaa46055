"""The environments for games of each shape, and as trainers copy and make them."""

import copy
import json
import pickle
import random
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

from bots.envs import arrays_from_logs, gymnasium_env, pettingzoo_env, pettingzoo_parallel_env
from bots.envs.encoding import Encoding
from engine import open_game
from engine.log import verify
from engine.referee import Referee
from tests.support.examples import KINDS, example, example_path


def first_action(turn):
    return turn.actions[0]


def learnable(kind):
    """An example, with the two parts that a learner needs if it has none of its own."""
    game, rng, actions = example(kind), random.Random(0), set()
    if game.features:
        return game

    def note(turn):
        actions.update(turn.actions)
        return rng.choice(turn.actions)

    for seed in range(20):
        Referee(game, str(seed)).play([note] * game.seats)
    if game.accepts:
        actions |= {"bid 7", "bid 100"}
    return replace(
        game,
        all_actions=tuple(sorted(actions)),
        features=lambda view: [1 + zlib.crc32(json.dumps(view).encode()) % 99, view["seat"]],
    )


def play_on(env):
    is_over = False
    while not is_over:
        _, reward, is_over, _, _ = env.step(env.action_masks().argmax())
    return reward, env.log()


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.parametrize("kind", [*KINDS, "auction"])
def test_the_libraries_own_checks_pass(kind):
    game = learnable(kind)
    api_test(pettingzoo_env(game), num_cycles=30)
    parallel_api_test(pettingzoo_parallel_env(game), num_cycles=60)
    parallel_seed_test(lambda: pettingzoo_parallel_env(game), num_cycles=10)
    check_env(gymnasium_env(game, first_action if game.seats > 1 else None, render_mode="ansi"))


def test_a_round_is_one_step_and_the_reward_is_the_score():
    env = pettingzoo_parallel_env(example_path("dilemma"))
    env.reset(seed=1)
    with pytest.raises(ValueError, match="player_1 moves in this round"):
        env.step({"player_0": 1})
    rewards = [env.step({"player_0": 0, "player_1": 1})[1] for _ in range(50)]
    assert rewards[-2:] == [{"player_0": 0, "player_1": 0}, {"player_0": 0, "player_1": 250}]
    assert env.agents == []
    verify(env.log())


def test_by_place_the_rewards_run_from_last_to_first():
    result = {"winner": 2, "reason": "win", "scores": [5, 5, 9, 7], "forfeits": {"3": "crash"}}
    assert Encoding(example("tron")).rewards(result) == [0, 0, 1, -1]


def test_an_agent_sees_nothing_of_the_round_that_it_moves_in():
    env = pettingzoo_env(example("dilemma"))
    env.reset(seed=1)
    before = env.view("player_1")
    env.step(1)
    assert (env.agent_selection, env.view("player_1")) == ("player_1", before)


def test_the_mask_has_what_the_game_accepts_and_anything_else_forfeits():
    env = gymnasium_env(learnable("auction"), first_action, seat=3)
    env.reset(seed=1)
    actions = env.game.all_actions
    assert [actions[index] for index in np.flatnonzero(~env.action_masks())] == ["bid 100"]
    assert env.step(actions.index("bid 7"))[1:3] == (0, False)
    assert env.step(actions.index("bid 100"))[1:] == (-150, True, False, {"reason": "illegal"})
    verify(env.log())


@pytest.fixture
def tron():
    return example_path("tron")


def test_a_copy_plays_on_alike_against_bots_of_its_own(tron, sandbox):
    with gymnasium_env(tron, "random") as env:
        env.reset(seed=3)
        assert not env.step(0)[2]
        with copy.deepcopy(env) as copied, pickle.loads(pickle.dumps(env)) as unpickled:
            assert play_on(copied) == play_on(unpickled) == play_on(env)


def test_a_copy_of_a_forfeited_match_is_over_too():
    env = gymnasium_env("vanguard", first_action)
    env.reset(seed=1)
    env.step(env.action_masks().argmin())
    assert pickle.loads(pickle.dumps(env)).log() == env.log()


def test_the_arrays_leave_out_a_stand_ins_steps(tron):
    referee = Referee.resume(open_game(tron), "seed")
    referee.forfeit(2, "crash")
    arrays = arrays_from_logs([referee.play([first_action] * 4)])
    assert {*arrays.seats} == {0, 1, 3}
    assert arrays.results.min() > -1


def test_the_action_space_samples_from_the_environments_own_mask():
    env = gymnasium_env("nine-nations", first_action)
    env.reset(seed=1)
    mask = env.action_masks()
    assert mask.dtype == np.bool_
    assert all(mask[env.action_space.sample(mask=mask)] for _ in range(20))


def test_an_id_makes_the_environment_here_and_in_a_trainer():
    name = gymnasium_env("nine-nations", first_action).spec.id
    assert gymnasium.make(name, opponent=first_action).reset(seed=1)[0].shape == (92,)
    script = f"import gymnasium; print(gymnasium.make('bots.envs.ids:{name}').spec.id)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{name}\n"


def test_a_game_can_be_given_as_a_path_object():
    assert len(pettingzoo_parallel_env(Path(example_path("tron"))).possible_agents) == 4
