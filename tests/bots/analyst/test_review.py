from random import Random

import pytest

from bots.analyst import analyse, luck_of
from bots.analyst.model import model_of
from engine import CHANCE, load_game
from engine.games.nine_nations import DECK
from engine.games.nine_nations.house.master import bot as nine_nations_judge
from engine.games.vanguard.house.master import judge as vanguard_judge
from engine.games.vanguard.house.master.judge.net import lanes_of
from engine.games.vanguard.house.model import WEIGHT
from engine.log import replay
from engine.value_model import after
from tests.engine.nine_nations import positions as nine_nations
from tests.engine.playing import moments, play, some_moments
from tests.engine.vanguard import positions as vanguard
from tests.viewer.matches import log_of, random_steps

KINDS = {
    "nine-nations": {"setup", "place", "claim", "discard", *DECK},
    "vanguard": {"setup", "advance", "roll", "stop"},
}
every_game = pytest.mark.parametrize("game", ["nine-nations", "vanguard"])


def worths(game, state):
    return model_of(load_game(game)).worths(state.view(state.actor), state.actions())


@every_game
def test_each_step_has_a_value_and_its_luck_or_else_its_grade(game):
    log = log_of(game, random_steps(game, 1)[:120])
    analysis = analyse(log)
    in_ratings = WEIGHT if game == "vanguard" else 1
    assert in_ratings * analysis["luck"] == pytest.approx(luck_of(log).luck, abs=2e-7)
    assert analysis["score"] == 1 - log["result"]["winner"]
    for (state, step), row in zip(replay(log), analysis["steps"], strict=True):
        assert 0 <= row["value"] <= 1
        if state.actor == CHANCE:
            assert row.keys() == {"value", "luck"}
        else:
            assert row["best"] in state.actions()
            assert row["loss"] > 0 if row["best"] != step else row["loss"] == 0
            assert row["kind"] in KINDS[game]
    total = sum(row.get("luck", 0) for row in analysis["steps"])
    assert total == pytest.approx(analysis["luck"], abs=1e-5)


@every_game
@pytest.mark.parametrize("seat", [None, 0])
def test_a_match_with_no_step_has_an_empty_analysis(game, seat):
    analysis = analyse(log_of(game, []), seat)
    assert (analysis["start"], analysis["steps"], analysis["luck"]) == (0.5, [], 0)


def with_other_secrets(game):
    """Two matches that seat 0 cannot tell apart."""
    if game == "nine-nations":
        opening = ["first 0", *(f"place {c}" for c in nine_nations_judge.COUNTRIES[:8])]
        opening += ["draw march", "draw repel", "draw strike"]
        turn = ["place alba", "strike brava", "draw march", "place isla"]
        return [[*opening, *[f"draw {card}"] * 3, *turn] for card in ("airlift", "subvert")]
    places = [
        [f"place {column} {rank}" for column, rank in enumerate(ranks, start=2)]
        for ranks in (vanguard.RANKS, vanguard.RANKS[::-1])
    ]
    turns = ["first 0", "dice 1 1 1 2", "advance 2 3", "stop", "dice 1 1 2 2", "advance 3 3"]
    return [[*places[0], *enemy, *turns] for enemy in places]


@every_game
def test_a_seat_sees_nothing_of_the_other_seats_secrets(game):
    one, other = (log_of(game, steps) for steps in with_other_secrets(game))
    assert analyse(one, 0) == analyse(other, 0)
    assert analyse(one)["steps"][-1]["value"] != analyse(other)["steps"][-1]["value"]


@every_game
def test_a_decision_has_the_same_grade_for_the_table_as_for_its_seat(game):
    log = log_of(game, with_other_secrets(game)[0])
    for step, whole, own in zip(
        log["steps"], analyse(log)["steps"], analyse(log, 0)["steps"], strict=True
    ):
        assert own.get("loss") == (whole["loss"] if step["actor"] == 0 else None)


def test_rolling_on_when_a_stop_would_win_is_costly():
    last = {2: ("general", 2)}
    for column, rank in enumerate(vanguard.RANKS[1:], start=3):
        last[column] = (rank, vanguard.DEAD)
    state = vanguard.position(last, last)
    found = worths("vanguard", play(state, "dice 1 1 1 1", "advance 2"))
    assert found["stop"] > 0.9 > 0.8 > found["roll"]


def test_the_one_card_that_takes_the_fourth_country_is_best():
    claimed = {"brava": 0, "costa": 0, "duna": 0, "estepa": 1, "faro": 1, "granja": 1}
    view = {"leader": 1, "conflict_pile": ["alba"]}
    forces = {"alba": (2, 0), "huerta": (1, 3), "isla": (0, 3)}
    state = nine_nations.position("play", "march reinforce strike", view, **claimed, **forces)
    found = worths("nine-nations", state)
    assert max(found, key=found.get) == "reinforce alba"


def test_the_judge_of_nine_nations_moves_as_the_rules_do():
    rng, position_of = Random(0), nine_nations_judge.position_of
    for state, _ in some_moments("nine-nations", 60):
        if state.actor in (0, 1):
            action, seat = rng.choice(state.actions()), state.actor
            expected = position_of(after(state, action).view(seat))
            assert nine_nations_judge.after(position_of(state.view(seat)), action) == expected


def test_the_judge_of_vanguard_marches_and_duels_as_the_rules_do():
    def lanes(state, seat):
        armies = (state.view(each)["mine"] for each in (seat, 1 - seat))
        return lanes_of(vanguard_judge.board_of(*armies)[None])

    def pieces(found):
        return [sorted(zip(*(f[:, lane] for f in found[:4]), strict=True)) for lane in range(11)]

    stops = [state for state, step in moments("vanguard") if step == "stop"]
    turned = 0
    for state in stops:
        seat = state.actor
        moved = lanes(state, seat).moved(vanguard_judge.gains_of(state.view(seat))).fought()
        assert pieces(moved) == pieces(lanes(after(state, "stop"), seat))
        turned += (moved.side[0] == moved.side[1]).any()
    assert turned
