"""The editor on a real site, in Chromium and in Firefox."""

import re

import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.site import PASSWORD, Site

PRINTS = 'def act(turn):\n    print("<b>in", turn.view["phase"])\n    return turn.actions[0]\n'


def sign_up(page, site, username):
    page.goto(site.url)
    page.get_by_role("link", name="Write your first bot").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("**/write/")


def write(page, source):
    page.get_by_role("textbox", name="Code").press("Control+a")
    page.keyboard.insert_text(source)


def test_a_newcomer_writes_runs_mends_and_submits(page, live_site):
    page.emulate_media(reduced_motion="reduce")
    sign_up(page, live_site, "newcomer")
    code, outcome = page.get_by_role("textbox", name="Code"), page.locator("#outcome")
    write(page, "def act(turn):")
    page.keyboard.type('\nreturn turn.view["pha')
    page.get_by_role("option", name=re.compile("^phase")).click()
    page.keyboard.press("Control+Enter")
    expect(outcome).to_contain_text("The legal actions were")
    expect(page.locator(".cm-lintRange-error")).to_have_text('return turn.view["phase"]')

    page.get_by_text("that your bot saw").click()
    write(page, PRINTS)
    page.get_by_role("button", name="What would my code do now?").click()
    expect(outcome).to_contain_text("Your code would now play “place")

    page.get_by_role("button", name="Run", exact=True).click()
    expect(outcome).to_contain_text(re.compile("Your bot (won|lost)|a draw"))
    page.locator(".rv-steps li:has(pre) button").first.click()
    expect(page.locator("#printed")).to_contain_text("<b>in setup")
    expect(page.locator("#turn-seen")).to_contain_text("'phase': 'setup'")
    code.press("Control+End")
    page.keyboard.type("# v - +")  # each of which is a key of the replay's too
    expect(code).to_contain_text("# v - +")
    page.keyboard.press("Shift+Home")
    page.keyboard.type("(")
    expect(code).to_contain_text("(# v - +)")
    page.keyboard.type("'")
    page.keyboard.type("typed over")
    expect(code).to_contain_text("('typed over')")

    page.get_by_label("Name").fill("first")
    page.get_by_role("button", name="Submit").dblclick()
    expect(outcome).to_contain_text("Submitted as newcomer/first v1. It is on the ladder.")


def test_work_outlives_the_connection_the_session_and_a_stale_tab(page, live_site):
    sign_up(page, live_site, "careful")
    saved, code = page.locator("#saved"), page.get_by_role("textbox", name="Code")
    page.context.set_offline(True)
    write(page, "# offline")
    expect(saved).to_have_text("Not saved")
    page.context.set_offline(False)
    expect(saved).to_have_text("Saved")

    page.context.clear_cookies(name="sessionid")
    write(page, "# an hour of work")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    other = opened.value
    other.get_by_label("Username").fill("careful")
    other.get_by_label("Password").fill(PASSWORD)
    other.get_by_role("button", name="Sign in").click()
    expect(saved).to_have_text("Saved")

    other.goto(page.url)
    expect(other.get_by_role("textbox", name="Code")).to_have_text("# an hour of work")
    write(other, "# newer")
    expect(other.locator("#saved")).to_have_text("Saved")
    write(page, "# stale")
    expect(page.get_by_text("saved as a separate draft")).to_be_visible()
    for each in (page, other):
        each.reload()
    expect(code).to_have_text("# stale")
    expect(other.get_by_role("textbox", name="Code")).to_have_text("# newer")
    stored = page.evaluate("Object.keys({...localStorage, ...sessionStorage})")
    assert set(stored) <= {"htmx-current-path-for-history"}  # the sign-up page's address
    page.errors[:] = [error for error in page.errors if "ERR_INTERNET_DISCONNECTED" not in error]


@pytest.mark.servers
def test_work_typed_while_the_site_is_down_is_saved_once_it_is_back(page, tmp_path):
    site, saved = Site(tmp_path).prepare(), page.locator("#saved")
    with site.up():
        sign_up(page, site, "patient")
        write(page, "# before")
        expect(saved).to_have_text("Saved")
    address = page.url
    write(page, "# meanwhile")
    expect(saved).to_have_text("Not saved")
    expect(page.get_by_text("The site cannot be reached.")).to_be_visible()
    with site.up(1, "--port", site.url.rpartition(":")[2]):
        expect(saved).to_have_text("Saved")
        expect(page.get_by_text("The site cannot be reached.")).to_be_hidden()
        page.reload()
        expect(page.get_by_role("textbox", name="Code")).to_have_text("# meanwhile")
        assert page.url == address  # the same draft
    page.errors[:] = [error for error in page.errors if "ERR_CONNECTION" not in error]


@pytest.fixture
def find(firefox, live_site):
    live_site.add_user("fox")
    firefox.get(f"{live_site.url}/write/")
    firefox.find_element("name", "login").send_keys("fox")
    firefox.find_element("name", "password").send_keys(PASSWORD, Keys.ENTER)
    return lambda selector: firefox.find_element("css selector", selector)


def test_firefox_types_saves_and_runs_by_keyboard(firefox, find):
    wait = WebDriverWait(firefox, 120)
    find("#files button").click()
    keys = ActionChains(firefox).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
    keys.send_keys("def act(turn):", Keys.ENTER, "return 1 / 0")
    keys.key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    wait.until(lambda _: "bot.py, line 2: ZeroDivisionError" in find("#outcome").text)
    assert find(".rv-board").is_displayed()
    editor = find("#code").shadow_root
    assert editor.find_element("css selector", ".cm-lintRange-error").text == "return 1 / 0"
    scroller = editor.find_element("css selector", ".cm-scroller")
    assert scroller.value_of_css_property("display") == "flex"  # its styles passed our policy
    wait.until(lambda _: find("#saved").text == "Saved")
    ActionChains(firefox).send_keys(Keys.ESCAPE, Keys.TAB).perform()
    assert firefox.execute_script("return document.activeElement.id") != "code"
