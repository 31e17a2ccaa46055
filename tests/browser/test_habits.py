"""From a bot's habit to a test of its code, on a real site."""

import re

from playwright.sync_api import expect

from tests.browser.test_editor import PRINTS, sign_up, write
from tests.support.processes import wait_for


def test_a_habit_and_a_step_of_a_replay_lead_to_a_test_of_new_code(page, live_site):
    page.emulate_media(reduced_motion="reduce")
    sign_up(page, live_site, "learner")
    quits = "def act(turn):\n    return turn.actions[0] if turn.view['round'] < 6 else None\n"
    bot = live_site.python(
        "from tests.support import make\n"
        "owner, game = User.objects.get(username='learner'), 'nine-nations'\n"
        f"own = make.version(owner, game=game, source={quits!r}, status='standby')\n"
        "make.pairs(own, make.version(game=game, status='standby'))\n"
        "print(own.bot_id)"
    )
    finished = {"bot": bot, "status": "finished"}
    wait_for(lambda: live_site.api.get("matches/", params=finished).json()["results"], "a match")
    page.goto(f"{live_site.url}/bots/{bot}/analysis/")
    habit = page.locator(".habit").first
    expect(habit.get_by_role("img", name="The board of Nine Nations")).to_be_visible()
    made = habit.locator("code").first.inner_text()
    command = habit.locator("code").last.inner_text()
    replay = habit.get_by_role("link").first.get_attribute("href")

    habit.get_by_role("link", name="Test it in the editor").click()
    expect(page.locator("#turn-seen")).to_contain_text(f"it answered “{made}”")
    write(page, PRINTS)
    page.get_by_role("button", name="What would my code do now?").click()
    expect(page.locator("#outcome")).to_contain_text(f"play “{made}”. In the match it played")
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page).to_have_url(re.compile(r"draft=\d+&match=\d+&step="))

    page.goto(live_site.url + replay)
    page.get_by_text("The turn that your bot saw").click()
    expect(page.locator("#turn-seen")).to_contain_text(command)
    for width, height in ((390, 750), (800, 360), (1366, 650)):
        page.set_viewport_size({"width": width, "height": height})
        for uncovered in ("Next step", "Previous big moment"):
            page.get_by_role("button", name=uncovered).hover()
    page.locator("#turn-seen dt").first.click()
    expect(page.locator("#own-turn")).to_have_attribute("open", "")
    page.get_by_role("link", name="Test it in the editor").click()
    expect(page.get_by_role("textbox", name="Code")).to_contain_text("<b>in")
    expect(page.locator("#turn-seen")).to_contain_text(f"it answered “{made}”")
