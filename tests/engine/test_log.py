import json
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import CHANCE, load_game, replay
from engine.log import BadLog, verify
from engine.outcome import FORFEITS
from engine.referee import Referee


@cache
def saved():
    rng = Random(0)
    referee = Referee(load_game("vanguard"), "seed")
    return json.dumps(referee.play([lambda turn: rng.choice(turn.actions)] * 2))


@pytest.fixture
def log():
    return json.loads(saved())


def refused(log):
    with pytest.raises(BadLog) as caught:
        verify(log)
    return str(caught.value)


def test_a_true_log_passes_whatever_other_keys_it_has(log):
    log["steps"][0]["ms"] = 0.4
    verify(log | {"id": 7, "clock": {"bank": 10}})


def test_a_changed_die_is_named_by_its_step_counting_from_one(log):
    true = log["steps"][23]["action"]
    log["steps"][23]["action"] = "dice 6 6 6 6"
    assert refused(log) == f"Step 24 is 'dice 6 6 6 6', but the seed gives '{true}'."


def test_another_seed_does_not_pass_and_no_seed_skips_the_dice(log):
    assert "but the seed gives" in refused(log | {"seed": "other"})
    verify(log | {"seed": None})
    del log["seed"]
    assert refused(log) == 'The log has no "seed".'


@pytest.mark.parametrize("seed", ["seed", None])
def test_an_opening_is_a_number_even_where_there_is_no_seed_to_check_it_by(log, seed):
    assert 'a whole number as its "opening"' in refused(log | {"seed": seed, "opening": None})


def test_an_illegal_action_is_named_with_the_legal_ones(log):
    log["steps"][25]["action"] = "advance 7"
    assert refused(log) == "Step 26: 'advance 7' is not legal. The actions are: roll, stop."


@pytest.mark.parametrize(("actor", "named"), [(1, "seat 1"), (CHANCE, "chance"), (5, "actor 5")])
def test_a_changed_actor_is_named(log, actor, named):
    log["steps"][2]["actor"] = actor
    assert refused(log) == f"Step 3 is given to {named}, but seat 0 was to act."


def test_false_is_no_seat(log):
    log["steps"][2]["actor"] = False
    assert refused(log) == 'Step 3 must have a whole number as its "actor", not False.'


def test_only_the_first_wrong_step_is_named(log):
    log["steps"][40] = log["steps"][4] = None
    assert refused(log).startswith("Step 5 ")


@pytest.mark.parametrize("change", [{"winner": None}, {"reason": "officers"}, {"reason": "crash"}])
def test_a_changed_result_does_not_pass(log, change):
    log["result"] |= change
    assert f"after step {len(log['steps'])} the rules say a win for seat" in refused(log)


def test_a_log_that_is_cut_off_or_runs_on_does_not_pass(log):
    steps = log["steps"]
    assert f"step {len(steps)} is missing" in refused(log | {"steps": steps[:-1]})
    assert "after the end of the match" in refused(log | {"steps": steps + steps[-1:]})


def forfeit(log, steps, winner, reason):
    return log | {"steps": log["steps"][:steps], "result": {"winner": winner, "reason": reason}}


@pytest.mark.parametrize("reason", FORFEITS)
def test_a_forfeit_is_lost_by_the_seat_that_was_to_act(log, reason):
    verify(forfeit(log, 3, 1, reason))
    assert "step 4 was not seat 1's to take" in refused(forfeit(log, 3, 0, reason))
    assert "step 23 was not seat 0's to take" in refused(forfeit(log, 22, 1, reason))
    assert "a forfeit is won by" in refused(forfeit(log, 3, None, reason))


def test_either_bot_may_fail_while_loading_but_not_by_an_illegal_answer(log):
    verify(forfeit(log, 0, 0, "crash"))
    assert "step 1 was not seat 1's to take" in refused(forfeit(log, 0, 0, "illegal"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "format 2"), ({"game": "chess"}, "'chess'"), ({"rules": 9}, "version 9")],
)
def test_a_log_from_another_engine_says_what_is_unknown(log, change, cause):
    assert cause in refused(log | change)


def test_replay_yields_copies_and_stops_at_a_forbidden_step(log):
    log["steps"][2]["action"] = "roll"
    steps = replay(log)
    state, action = next(steps)
    state.apply(action)
    assert len(next(steps)[0].view(0)["mine"]) == 1
    with pytest.raises(BadLog, match="Step 3"):
        next(steps)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
PLACES = [(), ("format",), ("game",), ("rules",), ("seed",), ("steps",), ("result",), ("steps", 30)]
PLACES += [("steps", at, key) for at in (0, 22, 23) for key in ("actor", "action")]
PLACES += [("result", "winner"), ("result", "reason")]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(PLACES), JSON)
def test_junk_anywhere_in_a_log_is_refused_in_one_short_printable_line(place, junk):
    holder = whole = {"log": json.loads(saved())}
    *path, last = "log", *place
    for key in path:
        holder = holder[key]
    if junk != holder[last] and (last, junk) != ("seed", None):
        holder[last] = junk
        message = refused(whole["log"])
        assert message.isprintable()
        assert len(message) < 500
