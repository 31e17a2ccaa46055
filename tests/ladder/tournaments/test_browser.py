"""Tournaments in Chromium."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from ladder.tournaments import services
from tests.ladder.tournaments import cups
from tests.support import make
from tests.support.examples import example_path

MANUAL = Path(__file__).parents[3] / "docs" / "class.md"


def test_a_teacher_runs_a_class_cup_as_the_manual_says(page, live_server, work):
    make.user("teacher", is_staff=True)
    make.version(source=make.FORFEITS)
    make.version(source=make.FORFEITS)
    sound = make.version(name="<i>sound</i>")
    steps = MANUAL.read_text().partition("## Run a cup")[2].partition("\n## ")[0]
    tournaments, new, create, enter, start, export = re.findall(r"\*\*(.+?)\*\*", steps)

    page.goto(f"{live_server.url}/accounts/login/?next=/tournaments/")
    page.get_by_label("Username").fill("teacher")
    page.get_by_label("Password").fill(make.PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name=tournaments, exact=True).click()
    page.get_by_role("link", name=new).click()
    page.get_by_label("Name").fill("Class cup")
    page.get_by_label("Game").select_option(label="Vanguard")
    page.get_by_label("Format").select_option(label="Single elimination")
    page.get_by_label("Length of a series").fill("1")
    page.get_by_role("button", name=create).click()
    page.get_by_role("button", name=enter).click()
    page.get_by_role("heading", name="3 entries").wait_for()
    page.get_by_role("button", name=start).click()
    page.get_by_text("It has started").wait_for()
    work()

    # Nothing is clicked here: the page follows the tournament by itself.
    expect(page.locator(".champion")).to_contain_text("<i>sound</i>")
    with page.expect_download() as download:
        page.get_by_role("link", name=export).click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["rank"], row["name"] == "<i>sound</i>") for row in rows] == [
        ("1", True),
        ("2", False),
        ("3", False),
    ]

    page.get_by_role("link", name="Series 2").click()
    page.get_by_role("link", name="<i>sound</i> v1 won").first.click()
    page.wait_for_url(re.compile(r"/matches/\d+/"))
    page.go_back()
    page.get_by_role("link", name=str(sound.bot), exact=True).click()
    expect(page.get_by_role("list", name="Trophies")).to_contain_text("Won Class cup")


def test_a_bracket_stays_scrolled_on_a_phone_as_it_refreshes(page, live_server):
    cup = cups.started("single-elimination", 8)
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(live_server.url + cup.get_absolute_url())
    bracket = page.get_by_role("group", name="Bracket")
    bracket.evaluate("bracket => bracket.scrollLeft = 200")
    cups.score(cups.pairs_of(cup))
    services.advance_all()
    page.get_by_text("Round 2 of 3").wait_for()
    expect(bracket).to_have_js_property("scrollLeft", 200)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_form_offers_the_formats_of_the_chosen_game(page, live_server, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", f"vanguard,{example_path('tron')},{example_path('2048')}")
    make.user("teacher", is_staff=True)
    page.goto(f"{live_server.url}/accounts/login/?next=/tournaments/new/")
    page.get_by_label("Username").fill("teacher")
    page.get_by_label("Password").fill(make.PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    format = page.get_by_label("Format")
    format.select_option("swiss")
    for game, formats, chosen in [
        ("tron", 3, "swiss"),
        ("twenty48", 1, "round-robin"),
        ("vanguard", 4, "round-robin"),
    ]:
        page.get_by_label("Game").select_option(game)
        expect(format.locator("option")).to_have_count(formats)
        expect(format).to_have_value(chosen)
