"""Replays of one to eight seats, with moves at once, scores and stand-ins."""

from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from engine import GAMES
from engine.frames import frames
from engine.referee import Forfeit, Referee
from ladder.viewer.data import _replay_data, replay_data
from ladder.viewer.offline import offline_page
from tests.support.examples import KINDS, example
from tests.viewer.matches import random_log

NAMES = ["ada", "bob", "cy", "dee", "eve", "fay", "gus", "hal"]


def played(kind, crashing=None):
    """A match at random. The seat `crashing` fails at its second decision."""
    game, rng, decisions = example(kind), Random(1), count(1)

    def act(turn):
        if turn.seat == crashing and next(decisions) == 2:
            raise Forfeit("crash")
        return rng.choice(turn.actions[:4])

    log = Referee(game, "s").play([act] * game.seats)
    return log | {"players": [{"name": name} for name in NAMES[: game.seats]]}


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_round_is_one_frame_with_the_prints_and_clocks_of_all_its_seats():
    log = played("auction") | {"clock": {"bank": 10, "increment": 0}}
    log["steps"] = [step | {"ms": 1000 * step["actor"]} for step in log["steps"]]
    report = {"prints": [[7, "first round"], [15, "second round"], [24, "late"]], "error": ""}
    data = replay_data(log, {7: report})
    assert [frame.get("movers") for frame in data["frames"]] == [None, *[[*range(8)]] * 3, None]
    assert data["frames"][1]["clocks"] == {seat: 10 - seat for seat in range(8)}
    assert data["reports"][0]["prints"] == [[1, "first round"], [2, "second round"], [4, "late"]]
    assert replay_data(log, seat=3)["frames"][1]["clocks"] == {3: 7}


def test_a_glimpse_past_the_last_round_is_of_that_round(monkeypatch):
    monkeypatch.setattr("ladder.viewer.data.QUICK_STEPS", 10)
    log = played("auction")
    # The game's own process would not see the lower limit.
    [frame] = _replay_data(log, reports=None, seat=None, start=0, glimpse=20)["frames"]
    assert frame["words"] == replay_data(log)["frames"][3]["words"]


def test_eight_seats_have_their_own_colours_signs_places_and_stand_ins(page, watch):
    log = played("auction", crashing=2)
    watch(log, "#step=1")
    looks = page.locator(".rv-player .rv-name").evaluate_all("""(names) => names.map((name) =>
        [getComputedStyle(name).color, getComputedStyle(name, "::before").clipPath])""")
    assert [len(set(each)) for each in zip(*looks, strict=True)] == [8, 8]
    assert texts(page, ".rv-words .rv-name") == texts(page, ".rv-active .rv-name") == NAMES
    assert texts(page, ".rv-status") == [""] * 8

    page.keyboard.press("]")
    assert page.locator(".rv-words").text_content().startswith("cy crashed, and a stand-in")
    assert texts(page, ".rv-status") == ["", "", "Stand-in", *[""] * 5]

    page.keyboard.press("End")
    statuses, scores = texts(page, ".rv-status"), log["result"]["scores"]
    assert statuses.pop(2) == "8th · forfeit · score -150"
    del scores[2]
    assert [(int(text[0]), int(text.split()[-1])) for text in statuses] == [
        (1 + sum(other > score for other in scores), score) for score in scores
    ]


def test_the_panel_that_lights_up_is_the_movers_whatever_the_words_say(page, watch):
    log = random_log(GAMES[0])
    data = replay_data(log)
    data["frames"][1]["words"] = "Before {1} can blink, {0} has moved."
    page.route("**/data*", lambda route: route.fulfill(json=data))
    watch(log, "#step=1")
    assert texts(page, ".rv-active .rv-name") == ["ada"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_example_plays_offline_from_each_seat_on_a_phone(page, tmp_path, kind):
    log, game = played(kind, crashing=0), example(kind)
    (tmp_path / "replay.html").write_text(offline_page(log), "utf-8")
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{(tmp_path / 'replay.html').as_uri()}#step=2&seat={game.seats - 1}")
    views = [game.seats - 1, None, *range(game.seats - 1)] if game.has_secrets else [None]
    for seat in views:
        words = [*frames(log, seat)][2].telling.words
        expect(page.locator(".rv-words")).to_have_text(words.format(*NAMES))
        page.keyboard.press("v")
    page.keyboard.press("End")
    assert "forfeit" in texts(page, ".rv-seat-0 .rv-status")[0]
    assert "undefined" not in page.locator(".rv-board").get_attribute("aria-label")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_grid_has_labels_and_each_seats_pieces_and_picks_out_the_newest(page, watch):
    watch(played("tron"), "#step=2")
    assert texts(page, ".pl-axis") == [str(index) for index in range(13)] * 2
    for seat in range(4):
        assert page.locator(f".pl-piece.rv-seat-{seat}").count() == 2
        assert page.locator(f".pl-changed.rv-seat-{seat}").count() == 1


def test_a_number_that_is_no_seat_is_drawn_as_a_number(page, watch):
    watch(played("2048"), "#step=2")
    assert len(texts(page, ".pl-label")) == 2
    assert page.locator(".pl-piece").count() == 0


def test_the_rest_of_the_view_is_under_the_grid_and_a_seat_in_a_text_is_its_player(page, watch):
    watch(played("2048"), "#step=3")
    assert "moves: 1" in texts(page, ".pl-line")
    page.goto("about:blank")
    watch(played("dilemma"), "#step=1")
    assert [name.strip() for name in texts(page, ".pl-name")] == NAMES[:2]
