"""An author's way through a real site, in Chromium."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from bots.house import starter_source
from tests.support import make
from tests.support.site import PASSWORD

NAME = "<img src=x onerror=alert(1)>"
PRINTED = "<script>alert('printed')</script>"
# As strong as the house's `random`, so that it gets its rank and rests after few matches.
TALKS = make.RANDOM.replace("    return", f"    print({PRINTED!r})\n    return")
DROP = """source => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([source], "dropped.py"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture
def page(page):
    page.on("dialog", lambda dialog: page.errors.append(dialog.message) or dialog.dismiss())
    page.emulate_media(reduced_motion="reduce")
    return page


def sign_up(page, site, username):
    page.goto(site.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("**/write/")
    page.get_by_text("Open", exact=True).click()
    page.get_by_role("link", name="Upload a file instead").click()
    page.wait_for_url("**/upload/?*")


def test_a_visitor_signs_up_uploads_watches_and_downloads_a_true_log(page, live_site, tmp_path):
    sign_up(page, live_site, "visitor")
    (tmp_path / "mine.py").write_text(TALKS)
    page.get_by_label("Drop a .py file").set_input_files(tmp_path / "mine.py")
    expect(page.get_by_label("Name")).to_have_value("mine")
    page.get_by_label("Name").fill(NAME)
    page.get_by_role("button", name="Upload and check").click()

    # With no reload, the page goes from the check to the bot's first results.
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    expect(page.get_by_role("link", name="open match").first).to_be_visible()
    expect(page.locator(".history")).to_be_visible()

    page.get_by_role("navigation", name="Site").get_by_role("link", name="Vanguard").click()
    expect(page.locator("tr.mine .interval")).to_be_visible()
    page.get_by_role("link", name=NAME).click()
    page.get_by_role("link", name="open match").first.click()

    timeline = page.get_by_role("slider", name="Timeline")
    expect(page.locator(".rv-board")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(timeline).to_have_value("3")
    expect(page.locator(".rv-steps pre").first).to_contain_text(PRINTED)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download log").click()
    download.value.save_as(tmp_path / "log.json")
    assert live_site.run("verify", tmp_path / "log.json").returncode == 0
    log = json.loads((tmp_path / "log.json").read_text())
    assert NAME in [player["name"] for player in log["players"]]


def test_the_starter_is_sent_to_standby_then_challenged_then_broken(page, live_site):
    sign_up(page, live_site, "tinkerer")
    page.get_by_label("Game").select_option("Nine Nations")
    page.evaluate(DROP, starter_source("nine-nations"))
    page.get_by_label("Name").fill("starter")
    page.get_by_label("Keep it on standby").check()
    page.get_by_role("button", name="Upload and check").click()

    page.get_by_role("link", name="Try it in a challenge").click()
    page.get_by_label("Opponent").select_option(label="house/random v1")
    page.get_by_label("A fixed number of pairs").check()
    page.get_by_label("Pairs", exact=True).fill("2")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("finished")
    expect(page.get_by_role("link", name="open match")).to_have_count(4)

    page.get_by_role("heading", level=1).get_by_role("link", name="starter").click()
    page.get_by_role("link", name="New version").click()
    page.wait_for_url("**/upload/?*")
    page.evaluate(DROP, f"def act(turn):\n    raise ValueError({PRINTED!r})\n")
    page.get_by_role("button", name="Upload and check").click()
    expect(page.get_by_role("alert")).to_contain_text(f"ValueError: {PRINTED}")


def test_pages_fit_a_phone_and_keep_the_chosen_theme(page, live_site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{live_site.url}/about/")
    page.get_by_role("button", name="Light or dark").click()
    for path in (
        "",
        "games/vanguard/",
        "games/vanguard/rules/",
        "bots/1/",
        "matches/",
        "docs/api/",
    ):
        page.goto(f"{live_site.url}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_admin_works_under_the_security_policy(page, live_server):
    make.user("teacher", is_staff=True, is_superuser=True)
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Username").fill("teacher")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Users", exact=True).click()
    page.locator("#result_list").get_by_role("link", name="teacher").click()
    expect(page.get_by_label("Username")).to_have_value("teacher")
    for path in ("accounts/invitation/add/", "roster/bot/", "matches/match/", "ratings/ladder/"):
        answer = page.goto(f"{live_server.url}/admin/{path}")
        assert answer.ok
        assert "unsafe" not in answer.headers["content-security-policy"]


def test_a_client_that_sends_far_too_much_gets_to_read_the_refusal(live_site):
    answer = httpx.post(
        f"{live_site.url}/upload/", content=bytes(40 * 2**20), timeout=60, trust_env=False
    )
    assert answer.status_code == 413
    assert "10 MB" in answer.text
