"""Luck, play and a forfeit add up to the result, and agree with the graph."""

import re

import pytest

from bots.analyst import analyse, worst_decision
from tests.viewer.matches import log_of, random_steps

every_game = pytest.mark.parametrize("game", ["nine-nations", "vanguard"])


def figures(analysis):
    return [int(figure) for figure in re.findall(r"([+-]?\d+)%", analysis["summary"])]


@every_game
def test_the_graph_jumps_by_the_luck_of_each_roll_and_the_rest_is_play(game):
    analysis = analyse(log_of(game, random_steps(game, 1)[:120]))
    values = [analysis["start"], *(row["value"] for row in analysis["steps"])]
    play = 0
    for before, row in zip(values, analysis["steps"], strict=False):
        if "luck" in row:
            assert row["value"] - before == pytest.approx(row["luck"], abs=0.005)
        else:
            play += row["value"] - before
    assert analysis["play"] == pytest.approx(play, abs=0.01)
    assert analysis["forfeit"] == pytest.approx(analysis["score"] - values[-1], abs=1e-3)


@pytest.mark.parametrize("winner", [0, 1])
@pytest.mark.parametrize(
    ("reason", "word"), [("crash", "crash"), ("resigned", "resignation"), ("timeout", "forfeit")]
)
def test_a_win_by_the_rivals_leaving_is_not_put_down_to_play(winner, reason, word):
    analysis = analyse(log_of("vanguard", [], {"winner": winner, "reason": reason}))
    assert analysis["summary"] == (
        f"{{{winner}}} went from 50% chance to 100%: +0% by luck, +0% by play "
        f"and +50% by {{{1 - winner}}}'s {word}."
    )


def test_a_match_that_was_played_out_is_luck_and_play_alone():
    analysis = analyse(log_of("nine-nations", random_steps("nine-nations", 1)))
    start, end, luck, play = figures(analysis)
    assert (analysis["forfeit"], start + luck + play, end) == (0, 100, 100)
    assert abs(luck) == round(100 * abs(analysis["luck"]))


def test_a_better_move_is_told_in_words_and_previewed():
    log = log_of("vanguard", random_steps("vanguard", 1)[:120])
    analysis = analyse(log)
    rows = [row for row in analysis["steps"] if row.get("loss")]
    assert {row["best"].split()[0] for row in rows} == {"place", "advance", "roll", "stop"}
    for row in rows:
        verb, *words = row["best"].split()
        assert verb in row["better"]
        assert ". " not in row["better"]
        if verb == "advance":
            assert row["preview"]["sums"] == [*map(int, words)]
    worst = worst_decision(log, analysis, 1)
    assert log["steps"][worst]["actor"] == 1
    assert worst_decision(log_of("vanguard", []), analyse(log_of("vanguard", [])), 1) is None
