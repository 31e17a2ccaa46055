from itertools import permutations

import pytest

from bench.habits import FLAWS, habits_of
from bots.analyst import Habits, analyse
from bots.analyst.habits import Mistake
from bots.analyst.review import LEAST_LOSS
from engine import load_game
from engine.faults import GameFault
from tests.engine.playing import some_moments
from tests.support.games import PIG, write
from tests.viewer.matches import log_of, random_steps


@pytest.mark.parametrize("flaw", FLAWS, ids=lambda flaw: flaw.allowed.__name__)
def test_a_flaw_that_is_planted_in_a_good_bot_comes_out_on_top(flaw):
    seeds = range(2 if flaw.game == "vanguard" else 6)
    [first] = habits_of(flaw.game, flaw.allowed, seeds, rival="greedy").costliest(1)
    assert first.title == flaw.habit


def test_each_of_one_seats_mistakes_is_in_one_habit_with_the_worst_first():
    log = log_of("nine-nations", random_steps("nine-nations", 2)[:60])
    analysis, habits = analyse(log), Habits()
    habits.add(7, log, analysis, seat=1)
    assert (habits.score, habits.luck) == (1 - analysis["score"], -analysis["luck"])
    rows = enumerate(zip(log["steps"], analysis["steps"], strict=True), start=1)
    costly = [n for n, (step, row) in rows if step["actor"] == 1 and row["loss"] >= LEAST_LOSS]
    found = habits.costliest(100)
    assert sorted(mistake.step for habit in found for mistake in habit.mistakes) == costly
    assert [habit.cost for habit in found] == sorted((habit.cost for habit in found), reverse=True)
    for habit in found:
        worst = habit.mistakes[0]
        assert (worst.match, worst.loss) == (7, max(each.loss for each in habit.mistakes))
        assert log["steps"][worst.step - 1] == {"actor": 1, "action": worst.action}


def test_a_habit_never_costs_more_than_the_matches_that_it_was_in():
    mistakes = [Mistake(0.4, 1, step, 0, "a", "b", ("Rash",)) for step in range(9)]
    assert Habits(matches=2, mistakes=mistakes).costliest(1)[0].cost == 0.5


@pytest.mark.parametrize("name", ["vanguard", "nine-nations"])
def test_our_games_have_a_name_for_every_mistake(name):
    situations, asked = load_game(name).situations, 0
    for state, _ in some_moments(name, 200):
        for made, better in permutations(state.actions()[::-1][:12], 2):
            assert situations(state.view(state.actor), made, better), (made, better)
            asked += 1
    assert asked > 100


def pig_habits(tmp_path, monkeypatch, part="", code=""):
    """Of a match in which seat 0 held with a 6, where the judge would roll."""
    game = PIG.replace("rules=1)", f"value_model=__name__, {part})")
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "pig.py", game + code))
    rows = [{"loss": 0, "best": "roll"}, {}, {"loss": 0.02, "best": "roll"}]
    habits, log = Habits(), log_of("pig", ["roll", "die 6", "hold"])
    habits.add(1, log, {"score": 0, "luck": 0, "steps": rows}, seat=0)
    return [habit.title for habit in habits.costliest(5)]


@pytest.mark.parametrize(
    ("part", "code", "title"),
    [
        ("", "situations = 3\n", "Plays “hold” where “roll” is better"),
        ("situations=lambda *_: None", "", "Plays “hold” where “roll” is better"),
        ("situations=lambda view, made, _: f\"{made}s {view['at_stake']}\"", "", "holds 6"),
    ],
)
def test_an_added_game_names_its_situations_or_not(tmp_path, monkeypatch, part, code, title):
    assert pig_habits(tmp_path, monkeypatch, part, code) == [title]


def test_a_mistake_in_naming_them_is_the_games_fault(tmp_path, monkeypatch):
    with pytest.raises(GameFault, match=r"pig.py, line \d+.*KeyError"):
        pig_habits(tmp_path, monkeypatch, "situations=lambda view, *_: view['risk']")
