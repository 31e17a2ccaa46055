"""A game from outside, in the page that works offline."""

from random import Random

import pytest
from playwright.sync_api import expect

from engine import open_game
from engine.referee import Referee
from ladder.viewer.offline import offline_page
from tests.support.games import CONNECT_FOUR, DRESSED_PIG, ISLANDS, PIG, islands, write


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


def crowded():
    names, rng = [f"country-{number}" for number in range(42)], Random(0)
    borders = [
        [name, rng.choice(names[max(0, at - 7) : at])] for at, name in enumerate(names) if at
    ]
    borders += [rng.sample(names, 2) for _ in range(8)]
    return islands(countries=names, borders=borders, to_win=1)


IN_A_ROW = islands(
    countries=["a", "b", "c"],
    borders=[["a", "c"]],
    positions={"a": [0, 0], "b": [1, 0], "c": [2, 0]},
)
# For each line of the borders, how many countries it touches.
TOUCHED = """() => {
  const whole = document.querySelector(".pm-borders");
  const countries = [...document.querySelectorAll(".pm-country > rect")];
  const boxes = countries.map((each) => each.getBoundingClientRect());
  const holds = (box, { x, y }) => box.left < x && x < box.right && box.top < y && y < box.bottom;
  return whole.getAttribute("d").split("M").slice(1).map((route) => {
    const line = whole.cloneNode();
    line.setAttribute("d", `M${route}`);
    const points = Array.from({ length: 101 }, (_, share) =>
      line.getPointAtLength((line.getTotalLength() * share) / 100));
    const shown = points.map((point) => point.matrixTransform(whole.getScreenCTM()));
    return boxes.filter((box) => shown.some((point) => holds(box, point))).length;
  });
}"""


@pytest.mark.parametrize(
    ("variant", "countries"),
    [(ISLANDS, 6), (IN_A_ROW, 3), (crowded(), 42)],
    ids=["islands", "row", "crowded"],
)
def test_a_variants_map_is_readable_and_true(page, ending_of, variant, countries):
    ending_of("islands.json", variant)
    assert set(page.evaluate(TOUCHED)) == {2}
    boxes = [country.bounding_box() for country in page.locator(".pm-country > rect").all()]
    assert len(boxes) == countries
    assert boxes[0]["width"] > page.locator(".pm-borders").bounding_box()["width"] / 9
    for number, a in enumerate(boxes):
        for b in boxes[:number]:
            assert abs(a["x"] - b["x"]) > a["width"] or abs(a["y"] - b["y"]) > a["height"]


def test_a_package_brings_its_own_drawing_style_and_words(page, ending_of):
    log = ending_of("dressed_pig", DRESSED_PIG)
    expect(page.locator(".bar").first).to_have_css("stroke", "rgb(1, 2, 3)")
    assert page.locator(".rv-words").inner_text() == f"Seat {log['result']['winner']} says hold."
