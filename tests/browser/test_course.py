"""The steps of docs/course.md, on a real site in Chromium."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_class import make_account
from tests.support import make, scripts
from tests.support.browser import new_context
from tests.support.processes import wait_for
from tests.support.site import PASSWORD, Site

GUIDE = (Path(__file__).parents[2] / "docs/course.md").read_text()


def press(page, words):
    """A link or a button that the guide names."""
    assert f"**{words}**" in " ".join(GUIDE.split())
    link, button = (page.get_by_role(role, name=words, exact=True) for role in ("link", "button"))
    link.or_(button).last.click()


def download(page, words):
    with page.expect_download() as started:
        press(page, words)
    return list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))


def attach(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


@pytest.mark.servers
def test_the_guide_takes_a_teacher_from_nothing_to_released_marks(browser, page, tmp_path):
    site = Site(tmp_path).prepare()
    site.python(scripts.PAUSE)
    page.on("dialog", lambda dialog: dialog.accept())
    with site.up(), new_context(browser, viewport={"width": 390, "height": 800}) as phone:
        page.goto(wait_for(lambda: re.search(r"open (http\S+)", site.log()), "the link")[1])
        make_account(page, "teacher")
        page.get_by_role("button", name="Set up").click()

        page.locator(".menu summary").click()
        for words in ("Class", "Class list", "Import a list"):
            press(page, words)
        attach(page, "class.csv", re.search(r"```csv\n(.*?)```", GUIDE, re.DOTALL)[1])
        press(page, "Preview")
        press(page, "Import")
        ada = phone.new_page()
        ada.goto(download(page, "Download with links")[0]["link"])
        ada.locator("[name=password1]").fill(PASSWORD)
        ada.locator("[name=password2]").fill(PASSWORD)
        ada.get_by_role("button", name="Set password").click()

        press(page, "Assignments")
        press(page, "Unlisted opponents")
        page.get_by_label("Name").fill("sphinx")
        attach(page, "sphinx.py", make.RANDOM + "# of the staff\n")
        page.get_by_role("button", name="Upload and check").click()
        expect(page.get_by_text("ready", exact=True)).to_be_visible()

        press(page, "New assignment")
        page.get_by_label("Name").fill("Homework 1")
        page.get_by_label("Deadline").fill("2090-03-01T17:00")
        page.get_by_label("Seeds against each opponent").fill("3")
        page.get_by_label("Use: house/random").select_option("Open")
        page.get_by_label("Use: house/sphinx").select_option("Hidden")
        press(page, "Open the assignment")
        expect(page.get_by_text("2 not started")).to_be_visible()

        ada.reload()
        press(ada, "Assignments")
        ada.get_by_role("link", name="Homework 1").click()
        assignment = ada.url
        press(ada, "Upload a bot")
        expect(ada.get_by_text("staff can read it")).to_be_visible()
        ada.get_by_label("Name").fill("mine")
        attach(ada, "mine.py", make.RANDOM)
        ada.get_by_role("button", name="Upload and check").click()
        ada.wait_for_url("**/bots/*/")
        ada.goto(assignment)
        expect(ada.get_by_text("ada/mine v1 will be marked")).to_be_visible()
        expect(ada.get_by_role("link", name="house/random v1")).to_be_visible()
        assert "sphinx" not in ada.content()

        press(page, "Hand-ins")
        expect(page.get_by_text("1 handed in")).to_be_visible()
        press(page, "Close now")
        expect(page.get_by_role("button", name="Release the marks")).to_be_visible()
        page.get_by_role("link", name="Ada Byron").click()
        page.get_by_label("Feedback").fill("Try looking ahead.")
        page.get_by_role("button", name="Save").click()
        press(page, "Hand-ins")
        press(page, "Release the marks")
        expect(page.get_by_text("Each student can now see")).to_be_visible()
        own, other = download(page, "Marks as CSV")
        assert (own["student_id"], other["reason"]) == ("0017", "nothing handed in")
        assert download(page, "For Canvas")[0]["Escalera: Homework 1"] == own["mark"]

        ada.reload()
        expect(ada.locator(".figures")).to_contain_text(own["mark"])
        expect(ada.get_by_text("Try looking ahead.")).to_be_visible()
        ada.get_by_role("link", name="house/sphinx v1").click()
        ada.get_by_role("link", name="Watch 2").first.click()
        expect(ada.locator("escalera-replay")).to_contain_text("sphinx")
        page.goto("about:blank")
