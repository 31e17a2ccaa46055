"""A teacher's first lesson on a real site, in Chromium."""

import csv
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import scripts
from tests.support.browser import new_context
from tests.support.processes import wait_for
from tests.support.site import PASSWORD, Site


def make_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)


@pytest.mark.servers
def test_one_command_and_one_page_set_up_a_class_that_stays_private(
    browser, page, tmp_path, set_up
):
    site = Site(tmp_path, **set_up).prepare()
    site.python(scripts.PAUSE)
    with site.up(), new_context(browser) as home:
        page.goto(wait_for(lambda: re.search(r"open (http\S+)", site.log()), "the link")[1])
        make_account(page, "teacher")
        page.get_by_role("button", name="Set up").dblclick()
        expect(page.get_by_text("30 places left")).to_be_visible()

        pupil = home.new_page()
        pupil.goto(page.locator("#link").text_content())
        make_account(pupil, "ada")
        pupil.get_by_role("button", name="Sign up").dblclick()
        pupil.wait_for_url("**/write/")
        expect(page.get_by_text("29 places left")).to_be_visible()

        page.get_by_role("link", name="Bots", exact=True).click()
        expect(page.get_by_text("1 of 1 has no working Vanguard bot yet: ada")).to_be_visible()
        pupil.get_by_label("Name").fill("Ñandú")
        pupil.get_by_role("button", name="Submit").click()
        expect(pupil.get_by_text("It is on the ladder.")).to_be_visible()

        with page.expect_download() as download:
            page.get_by_role("link", name="Download as CSV").click()
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert [row["bot"] for row in rows] == ["ada/Ñandú", ""]
        page.goto("about:blank")

    with site.up():
        wait_for(lambda: "private, and sign-up is by invitation." in site.log(), "the line")
        assert site.log().count("/accounts/setup/") == 1
        assert httpx.get(site.url, trust_env=False).status_code == 302
