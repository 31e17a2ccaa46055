"""The analyst's review in a replay."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect

from bots.analyst import analyse, worst_decision
from ladder.viewer.offline import offline_page
from tests.support.games import CONNECT_FOUR, write
from tests.viewer.matches import log_of, random_steps

LOG = log_of("nine-nations", random_steps("nine-nations", 2)[:70])
LOSER = 1 - LOG["result"]["winner"]
NAMES = ["ada", "bob"]
LONG_NAMES = [
    {"owner": "maria_fernanda_rodriguez", "name": f"careful_expectimax_{end}", "version": 12}
    for end in ("deep", "wide")
]
LAPTOP, PHONE, SIDEWAYS = (1366, 650), (360, 700), (740, 360)


@cache
def analysis():
    return analyse(LOG)


@pytest.fixture
def review(page, watch):
    def review(fragment="#step=0", log=LOG):
        found = analysis() if log is LOG else analyse(log)
        page.route("**/analysis*", lambda route: route.fulfill(json=found))
        watch(log, f"?reviewed{fragment}", ready=".rv-moment")

    return review


def slider(page):
    return page.get_by_role("slider", name="Timeline")


def position(page):
    return page.locator(".rv-board").get_attribute("aria-label")


def test_buttons_lead_through_the_moments_to_the_sum_of_luck_and_play(page, tmp_path):
    (file := tmp_path / "replay.html").write_text(offline_page(LOG), encoding="utf-8")
    page.goto(f"{file.as_uri()}#step=0")
    note, told = page.locator(".rv-review"), {}
    expect(note).to_contain_text("can be wrong")
    for _ in range(page.locator(".rv-moment").count()):
        page.get_by_role("button", name="Next big moment").click()
        told[int(slider(page).input_value())] = note.text_content()

    rows = dict(enumerate(analysis()["steps"], start=1))
    worst = max(rows, key=lambda number: rows[number].get("loss", 0))
    luckiest = max(rows, key=lambda number: abs(rows[number].get("luck", 0)))
    assert rows[worst]["better"].format(*NAMES) in told[worst]
    jump = int(re.search(r"(\d+)% by luck", told[luckiest])[1])
    assert jump == pytest.approx(100 * abs(rows[luckiest]["luck"]), abs=1)
    page.keyboard.press("n")
    expect(note).to_contain_text(analysis()["summary"].format(*NAMES))


def test_every_point_of_view_has_one_sum_and_one_graph(page, review):
    review("#step=71")
    graph = page.locator(".rv-graph").inner_html()
    for name in NAMES:
        page.get_by_role("button", name=name, exact=True).click()
        page.get_by_role("button", name=name, exact=True, pressed=True).wait_for()
        expect(page.locator(".rv-review")).to_contain_text(analysis()["summary"].format(*NAMES))
        assert page.locator(".rv-graph").inner_html() == graph


def test_the_losers_worst_decision_is_drawn_on_the_board_as_it_stood(page, review):
    index = worst_decision(LOG, analysis(), LOSER)
    review(f"#step={index}")
    as_it_stood = position(page)
    page.get_by_role("button", name="worst decision").click()
    expect(slider(page)).to_have_value(str(index + 1))
    expect(page.locator(".rv-better .rv-ring").first).to_be_visible()
    assert position(page) == as_it_stood

    page.wait_for_url(f"**#step={index + 1}&better")
    page.reload()
    page.get_by_role("button", name="Show what was played").click()
    expect(page.locator(".rv-better")).to_have_count(0)
    assert position(page) != as_it_stood


def test_a_plain_grid_has_its_better_move_drawn_too(page, review, tmp_path, monkeypatch):
    source = CONNECT_FOUR.replace('"connect-four")', '"connect-four", value_model=__name__)')
    source += 'name = "middle"\nvalues = lambda all: [0.5 + 0.1 * (s.grid[5][3] == 0) for s in all]'
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "four.py", source))
    review(log=log_of("connect-four", ["drop 1", "drop 1"]))
    page.keyboard.press("w")
    expect(page.locator(".rv-advice")).to_contain_text("Better by 10% chance: ada: drop 4.")
    expect(page.locator(".rv-better .rv-ring")).to_have_count(1)
    expect(page.locator(".pl-grid .pl-piece")).to_have_count(0)


def test_a_seat_is_not_shown_its_rivals_better_move(page, review):
    review(f"#step={worst_decision(LOG, analysis(), LOSER) + 1}&seat={1 - LOSER}&better")
    expect(page.locator(".rv-review")).to_contain_text("% chance")
    expect(page.locator(".rv-advice")).to_be_hidden()
    expect(page.locator(".rv-better")).to_have_count(0)


@pytest.mark.parametrize("game", ["nine-nations", "vanguard"])
def test_captions_names_and_buttons_fit_with_long_names(page, review, game):
    log = log_of(game, random_steps(game, 2)[:50], players=LONG_NAMES)
    review(log=log)
    for width, height in (LAPTOP, PHONE, SIDEWAYS):
        page.set_viewport_size({"width": width, "height": height})
        slider(page).fill("30")
        faults = page.evaluate("""() => Array.from({length: 21}, () => {
            document.querySelector('[aria-label="Next step"]').click();
            const caption = document.querySelector(".rv-caption");
            const names = [...caption.querySelectorAll(".rv-odds .rv-name")];
            const fits = caption.scrollHeight <= caption.clientHeight
                && names.every((name) => name.clientWidth > 40);
            return fits ? [] : [caption.textContent];
        }).flat()""")
        assert faults == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        for name in page.locator(".rv-player-head .rv-name").all():
            room, words = name.bounding_box(), name.locator("bdi").bounding_box()
            assert words["x"] + words["width"] <= room["x"] + room["width"] + 1


def test_a_phone_held_sideways_shows_the_board_with_its_buttons(page, review):
    page.set_viewport_size({"width": 844, "height": 390})
    review()
    for part in (".rv-board", ".rv-controls", ".rv-moments", ".rv-caption"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_failed_analysis_is_asked_for_again(page, watch):
    answers = [lambda route: route.fulfill(status=503)]
    page.route("**/analysis", lambda route: answers[-1](route))
    watch(LOG, "?reviewed#step=0")
    expect(page.locator(".rv-review")).to_contain_text("keeps asking")
    found = analysis()
    answers.append(lambda route: route.fulfill(json=found))
    expect(page.locator(".rv-review")).to_contain_text("% chance of winning")
    assert all("503" in error for error in page.errors)
    page.errors.clear()
