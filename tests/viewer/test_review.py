"""The analyst's review in a replay, here in the page that `escalera view` writes."""

import pytest
from playwright.sync_api import expect

from bots.analyst import analyse
from ladder.viewer.offline import offline_page
from tests.viewer.matches import log_of, random_steps

LOG = log_of("nine-nations", random_steps("nine-nations", 2)[:70])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "replay.html"
    path.write_text(offline_page(LOG), encoding="utf-8")
    return path


def step(page):
    return int(page.get_by_role("slider", name="Timeline").input_value())


def test_a_key_leads_through_the_moments_to_the_sum_of_luck_and_play(page, file):
    analysis, note = analyse(LOG), page.locator(".rv-review")
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto(f"{file.as_uri()}#step=0")
    expect(page.locator(".rv-legend")).to_contain_text("Chance of winning")
    expect(note).to_contain_text("can be wrong")
    place, told = page.locator(".rv-track").bounding_box(), {}
    for _ in range(page.locator(".rv-moment").count()):
        page.keyboard.press("n")
        told[step(page)] = note.text_content()
        assert page.locator(".rv-track").bounding_box() == place

    rows = dict(enumerate(analysis["steps"], start=1))
    worst = max(rows, key=lambda number: rows[number].get("loss", 0))
    luckiest = max(rows, key=lambda number: abs(rows[number].get("luck", 0)))
    assert f"The judge prefers {rows[worst]['best']}." in told[worst]
    assert f"Luck gave {'ada' if rows[luckiest]['luck'] > 0 else 'bob'}" in told[luckiest]
    page.keyboard.press("n")
    luck = abs(round(100 * analysis["luck"]))
    expect(note).to_contain_text(f"{luck} by luck")
    expect(note).to_contain_text(", bob")


def test_a_seats_view_grades_only_that_seat(page, file):
    page.goto(f"{file.as_uri()}#step=71&seat=0")
    expect(page.locator(".rv-review")).to_contain_text("Given away: ada")
    expect(page.locator(".rv-review")).not_to_contain_text(", bob")
    assert page.locator(".rv-loss.rv-seat-0").count()
    assert not page.locator(".rv-loss.rv-seat-1").count()
