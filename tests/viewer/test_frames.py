import json
from itertools import pairwise
from random import Random

import pytest

from engine import GAMES, load_game
from engine.frames import frames, player_names
from engine.outcome import FAILINGS, FORFEITS
from engine.telling import percent
from ladder.viewer.data import replay_data
from tests.engine.playing import narrate
from tests.viewer.matches import log_of, options, random_log, random_steps, timed

every_game = pytest.mark.parametrize("name", GAMES)


def with_other_secrets(name, steps, seat, rng):
    """Steps that look the same to the seat but hide other things, as far as they stay so."""
    real, twin, twin_steps = load_game(name).new_state(), load_game(name).new_state(), []
    for step in steps:
        seen = real.seen_by(seat, step)
        alike = [step] if seen == step else options(twin)
        alike = [each for each in alike if twin.seen_by(seat, each) == seen]
        if seen == step and twin.actor >= 0 and step not in twin.actions():
            break
        chosen = rng.choice(alike)
        try:
            twin.apply(chosen)
        except ValueError:
            break
        real.apply(step)
        if real.view(seat) != twin.view(seat):
            break
        twin_steps.append(chosen)
    return twin_steps


@every_game
@pytest.mark.parametrize("seat", [0, 1])
def test_matches_that_differ_only_in_a_seats_unknowns_give_it_the_same_replay(name, seat):
    compared = 0
    for seed in range(4):
        steps = random_steps(name, seed)
        twins = (with_other_secrets(name, steps, seat, Random(n)) for n in range(12))
        twin = max((each for each in twins if each != steps[: len(each)]), key=len)
        one, other = timed(log_of(name, steps[: len(twin)])), log_of(name, twin)
        other = timed(other, ms=(250, 7) if seat == 0 else (7, 100))

        assert replay_data(one, seat=seat) == replay_data(other, seat=seat)
        assert replay_data(one)["frames"] != replay_data(timed(other))["frames"]
        compared += len(twin)
    assert compared > 100


@every_game
def test_each_step_has_a_frame_between_an_opening_and_an_ending(name):
    log = random_log(name)
    told = list(frames(log))
    assert [frame.step for frame in told] == [None, *(s["action"] for s in log["steps"]), None]
    assert told[-1].telling.words.startswith(f"{{{log['result']['winner']}}} wins")


@every_game
def test_every_hint_and_mark_is_a_known_one_and_all_odds_add_up(name):
    story = load_game(name).story
    told = [frame for seed in range(5) for frame in frames(random_log(name, seed))]
    assert {frame.telling.hint for frame in told} <= set(story.hints)
    assert {mark.kind for frame in told for mark in frame.telling.marks} == set(story.marks)
    assert all(-1 <= frame.lead <= 1 for frame in told)
    totals = [sum(chance for _, chance, _ in frame.odds.outcomes) for frame in told if frame.odds]
    assert totals == pytest.approx([1] * len(totals))


def test_a_seat_is_told_why_the_others_cards_turn_face_up():
    told = list(frames(random_log("nine-nations"), 0))
    shown = [sum(map(bool, frame.board.hands[1])) for frame in told]
    turned = [number for number in range(1, len(told)) if shown[number] > shown[number - 1]]
    assert turned
    assert [n for n, frame in enumerate(told) if "worked out" in frame.telling.words] == turned


@every_game
@pytest.mark.parametrize("reason", FORFEITS)
def test_a_forfeit_before_the_first_step_is_told(name, reason):
    result = {"winner": 1, "reason": reason}
    _, ending = narrate(log_of(name, [], result))
    assert ending.startswith("The end: bob wins by forfeit. ada ")
    _, ending = narrate(log_of(name, [], result | {"detail": "The bot in seat 0 did not load."}))
    assert ending == f"The end: bob wins by forfeit. ada {FAILINGS[reason]} before the first step."


def test_a_clock_gains_its_increment_and_pays_for_each_decision():
    told = frames(timed(random_log(GAMES[0])))
    clocks = [frame.moves[0].clock for frame in told if frame.actor == 0]
    assert clocks[0] == 59.8
    assert {round(before - after, 3) for before, after in pairwise(clocks)} == {0.2}


@pytest.mark.parametrize("junk", [None, "x", 7, [], [None], {"bank": "x"}, float("nan"), 10**400])
def test_malformed_names_and_times_are_left_out(junk):
    log = timed(random_log(GAMES[0]), ms=(junk, junk)) | {"players": junk, "clock": junk}
    data = json.loads(json.dumps(replay_data(log), allow_nan=False))
    assert (data["names"], data["banks"]) == (["Seat 0", "Seat 1"], [None, None])


@pytest.mark.parametrize(
    ("players", "names"),
    [
        ([{"name": "a", "version": 2}, {"name": "a", "version": 3}], ["a v2", "a v3"]),
        ([{"name": "a"}, {"name": "a"}], ["a (seat 0)", "a (seat 1)"]),
    ],
)
def test_the_two_players_are_never_named_alike(players, names):
    assert player_names({"players": players}) == names


def test_a_name_is_never_taken_for_a_placeholder():
    log = log_of(GAMES[0], [], players=[{"name": "{1}"}, {"name": r"\1{0}"}])
    assert narrate(log)[0].startswith(r"Set-up: {1} plays \1{0} at")


def test_a_seats_replay_leaves_out_what_the_other_seat_printed():
    reports = {seat: {"prints": [[0, f"secret {seat}"]], "error": ""} for seat in (0, 1)}
    log = random_log(GAMES[0])
    assert len(replay_data(log, reports)["reports"]) == 2
    assert replay_data(log, reports, seat=1)["reports"] == [
        {"seat": 1, "prints": [[1, "secret 1"]], "error": ""}
    ]


def test_only_what_is_certain_reads_as_certain():
    shown = [percent(chance) for chance in (0, 1e-6, 0.004, 0.234, 0.9999, 1 - 1e-15, 1)]
    assert shown == ["0%", "0.1%", "0.4%", "23%", "99.9%", "100%", "100%"]
