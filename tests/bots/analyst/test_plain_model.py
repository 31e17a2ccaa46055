"""A game of an operator's own, whose model gives nothing but values."""

import random
from dataclasses import replace

import pytest

from bots.analyst import NoModel, analyse, edition_of, luck_of, worth_finding
from engine import open_game
from engine.referee import Referee
from tests.support.examples import KINDS, example
from tests.support.games import PIG, write

MODEL = """
name = "pig-1"

def values(states):
    return [0.5 + lead(state.view(0)) / 300 for state in states]

def lead(view):
    return view["scores"][0] - view["scores"][1] + view["at_stake"] * (-1 if view["roller"] else 1)
"""


def match_of(game):
    rng = random.Random(0)
    return Referee(game, "seed").play([lambda turn: rng.choice(turn.actions)] * 2)


def test_values_alone_give_luck_and_grades(tmp_path, monkeypatch):
    write(tmp_path / "pig_model.py", MODEL)
    monkeypatch.syspath_prepend(tmp_path)
    source = PIG.replace("rules=1)", 'rules=1, value_model="pig_model")')
    log = match_of(open_game(write(tmp_path / "pig.py", source)))
    analysis = analyse(log)
    assert (analysis["model"], analysis["luck"]) == ("pig-1", luck_of(log).luck)
    face = int(log["steps"][1]["action"].removeprefix("die "))
    assert analysis["steps"][1]["luck"] == pytest.approx(
        (face * (face > 1) - 20 / 6) / 300, abs=1e-6
    )
    assert {row["kind"] for row in analysis["steps"] if "loss" in row} == {"play"}
    assert [row["value"] for row in analyse(log, 1)["steps"]] == [
        row["value"] for row in analysis["steps"]
    ]


def test_an_action_that_the_game_accepts_without_listing_it_is_graded(tmp_path):
    parts = "value_model=__name__, accepts=lambda state, seat, action: action == 'hold')"
    source = PIG.replace('else ["roll"]', 'else ["roll", "die 1"]').replace("rules=1)", parts)
    referee = Referee.resume(open_game(write(tmp_path / "pig.py", source + MODEL)), "seed")
    referee.act("hold")
    [row] = analyse(referee.resign(1))["steps"]
    assert row["loss"] == 0


def test_luck_is_stored_under_the_models_content(tmp_path):
    def edition(model, weight="300"):
        write(tmp_path / "weight.txt", weight)
        source = PIG.replace("rules=1)", "rules=1, value_model=__name__)") + model
        return luck_of(match_of(open_game(write(tmp_path / "pig.py", source)))).model

    model = MODEL.replace("300", "WEIGHT")
    model += f"from pathlib import Path\nWEIGHT = int(Path(r'{tmp_path}/weight.txt').read_text())"
    rare_case = model.replace("in states]", "in states if state.scores != [99, 99]]")
    assert edition(model) == edition(model)
    assert len({edition(model), edition(model, weight="200"), edition(rare_case)}) == 3


def test_a_game_without_a_model_has_plain_scores(tmp_path):
    game = open_game(write(tmp_path / "pig.py", PIG))
    log = match_of(game)
    assert (luck_of(log), edition_of(game), worth_finding(game, 100)) == (None, None, False)
    with pytest.raises(NoModel, match="Pig has no value model"):
        analyse(log)


@pytest.mark.parametrize("kind", KINDS)
def test_a_game_that_the_analyst_cannot_follow_can_have_no_model(kind):
    with pytest.raises(ValueError, match="two seats that take turns"):
        replace(example(kind), value_model="any:MODEL")
