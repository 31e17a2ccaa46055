"""A game from outside, in the page that works offline."""

from random import Random

import pytest
from playwright.sync_api import expect

from engine import open_game
from engine.referee import Referee
from ladder.viewer.offline import offline_page
from tests.support.games import CONNECT_FOUR, DRESSED_PIG, ISLANDS, PIG, write


@pytest.fixture
def ending_of(page, tmp_path):
    def ending_of(name, content):
        game, rng = open_game(write(tmp_path / name, content)), Random(1)
        log = Referee(game, "seed").play([lambda turn: rng.choice(turn.actions)] * 2)
        write(tmp_path / "replay.html", offline_page(log))
        page.goto(f"{(tmp_path / 'replay.html').as_uri()}#step={len(log['steps'])}")
        page.wait_for_selector(".rv-board")
        return log

    return ending_of


def test_a_grid_is_drawn_with_a_piece_for_each_move(page, ending_of):
    log = ending_of("four.py", CONNECT_FOUR)
    assert page.locator(".pl-cell").count() == 42
    assert page.locator(".pl-piece").count() == len(log["steps"])


def test_any_other_state_is_shown_as_text_and_never_as_markup(page, ending_of):
    ending_of("pig.py", PIG.replace("self.roller = 0", "self.roller, self.note = 0, '<b>hi</b>'"))
    assert page.locator(".pl-line").all_text_contents()[-1] == "note: <b>hi</b>"


def test_a_variant_has_a_map_whose_countries_do_not_overlap(page, ending_of):
    ending_of("islands.json", ISLANDS)
    boxes = [country.bounding_box() for country in page.locator(".pm-country > rect").all()]
    assert len(boxes) == 6
    for number, a in enumerate(boxes):
        for b in boxes[:number]:
            assert abs(a["x"] - b["x"]) > a["width"] or abs(a["y"] - b["y"]) > a["height"]


def test_a_package_brings_its_own_drawing_style_and_words(page, ending_of):
    log = ending_of("dressed_pig", DRESSED_PIG)
    expect(page.locator(".bar").first).to_have_css("stroke", "rgb(1, 2, 3)")
    assert page.locator(".rv-words").inner_text() == f"Seat {log['result']['winner']} says hold."
