"""Luck must average nothing, whatever the bots do, and must take noise out of the score."""

import random
from statistics import fmean, stdev, variance

import pytest

from bench.house import play
from bots.analyst import luck_of, worth_finding
from bots.analyst.model import model_of, score_of
from engine import CHANCE, load_game
from engine.referee import Forfeit, Referee
from tests.engine.nine_nations import positions as nine_nations
from tests.engine.playing import some_moments
from tests.engine.vanguard import positions as vanguard
from tests.viewer.matches import log_of, random_log, random_steps

every_game = pytest.mark.parametrize("game", ["nine-nations", "vanguard"])


def mean_luck(game, state):
    odds = state.chances()
    lucks = model_of(load_game(game)).lucks([(state, outcome) for outcome in odds])
    return sum(p * luck for p, luck in zip(odds.values(), lucks, strict=True)), lucks


@every_game
def test_the_luck_of_every_kind_of_chance_step_sums_to_nothing_over_its_outcomes(game):
    states = [state for state, _ in some_moments(game, 20) if state.actor == CHANCE]
    means, lucks = zip(*(mean_luck(game, state) for state in states), strict=True)
    assert max(map(abs, means)) < 1e-6
    assert sum(max(each) > 0.001 for each in lucks) > len(states) / 2


def test_so_does_each_roll_of_a_great_battle():
    state = nine_nations.position("conflict", "march repel strike", alba=(7, 6))
    for step in ("conflict alba", "dice 1 2 2 4 5 6 6", "dice 1 1 3 5 5 6"):
        state.apply(step)
        mean, lucks = mean_luck("nine-nations", state)
        assert abs(mean) < 1e-6 < 0.005 < max(lucks) - min(lucks)


@pytest.mark.parametrize(("game", "lengths"), [("nine-nations", range(9, 40)), ("vanguard", [22])])
def test_no_outcome_changes_the_luck_of_the_steps_before_it(game, lengths):
    steps = random_steps(game, 3)
    for length in lengths:
        state = load_game(game).new_state()
        for step in steps[:length]:
            state.apply(step)
        if odds := state.chances():
            lucks = {o: luck_of(log_of(game, [*steps[:length], o])).luck for o in odds}
            before = luck_of(log_of(game, steps[:length])).luck
            assert sum(odds[o] * lucks[o] for o in odds) == pytest.approx(before, abs=1e-5)


def last_action(turn):
    return turn.actions[-1]


def staller(turn):
    return "roll" if "roll" in turn.actions else turn.actions[0]


def sore_loser(turn):
    """Forfeits as soon as the dice have gone against it: the plainest way to bias an estimate."""
    rolls = [step for actor, step in turn.events if actor == CHANCE]
    if len(rolls) > (2 if turn.game == "vanguard" else 7) or any(s.count("1") > 1 for s in rolls):
        raise Forfeit("crash")
    return random.choice(turn.actions)


@every_game
@pytest.mark.parametrize("rival", [last_action, staller])
def test_luck_averages_nothing_for_bots_that_stall_or_forfeit_on_bad_dice(game, rival):
    random.seed(0)
    logs = [Referee(load_game(game), str(n)).play([sore_loser, rival]) for n in range(60)]
    assert any(log["result"]["reason"] == "crash" for log in logs)
    lucks = [luck_of(log).luck for log in logs]
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5


def test_a_stand_off_stops_adding_luck():
    state = vanguard.position({2: ("traitor", 2)}, {12: ("traitor", 2)}, others=vanguard.DEAD)
    assert any(mean_luck("vanguard", state)[1])
    for _ in range(20):
        state.apply("dice 3 3 4 4")
    assert not any(mean_luck("vanguard", state)[1])


@pytest.mark.parametrize(("game", "least"), [("nine-nations", 2), ("vanguard", 1.1)])
def test_the_score_is_less_noisy_without_its_luck(game, least):
    logs = [play(game, ["greedy", "greedy"], str(seed)) for seed in range(50)]
    scores = [score_of(log["result"]["winner"]) for log in logs]
    fair = [score - luck_of(log).luck for score, log in zip(scores, logs, strict=True)]
    assert variance(scores) > least * variance(fair)


@pytest.mark.parametrize(
    ("game", "name", "luck"),
    [("nine-nations", "nine-nations-1", 0.1392), ("vanguard", "vanguard-1", -0.0152)],
)
def test_a_released_model_never_changes(game, name, luck):
    assert model_of(load_game(game)).name == name
    assert luck_of(random_log(game)).luck == pytest.approx(luck, abs=1e-4)


@every_game
def test_a_forfeit_while_loading_has_no_luck(game):
    assert luck_of(log_of(game, [])).luck == 0


@every_game
def test_luck_is_worth_finding_only_where_a_match_takes_longer_than_that(game):
    assert worth_finding(load_game(game), seconds=0.5)
    assert not worth_finding(load_game(game), seconds=0.001)
