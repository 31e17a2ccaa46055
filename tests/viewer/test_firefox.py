"""The replay's keys, clipboard and touch in Firefox, which treats each of them in its own way."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select

from tests.support.processes import wait_for
from tests.viewer.matches import log_of, random_steps

LAST = 41


@pytest.fixture
def find(firefox, server):
    """Open a replay at its first step. Returns a function that finds a part of it."""
    server.log, server.reports = log_of("vanguard", random_steps("vanguard", 9)[: LAST - 1]), None
    firefox.get("about:blank")
    firefox.get(f"http://127.0.0.1:{server.server_port}/replay#step=0")
    return lambda selector: firefox.find_element("css selector", selector)


def step(find):
    return int(find("[aria-label=Timeline]").get_property("value"))


def test_the_keys_still_work_after_a_speed_a_seat_or_a_step_is_chosen(firefox, find):
    def key(name):
        ActionChains(firefox).send_keys(name).perform()
        return step(find)

    def choose_a_speed():
        Select(find(".rv-speed")).select_by_value("0.5")
        firefox.execute_script("arguments[0].focus()", find(".rv-speed"))

    for choose in (
        choose_a_speed,
        lambda: find(".rv-views button").click(),
        lambda: find(".rv-steps button").click(),
    ):
        choose()
        key(Keys.SPACE)
        assert find(".rv-play").get_attribute("aria-label") == "Pause"
        choose()
        assert key(Keys.END) == LAST
        assert (key(Keys.LEFT), key(Keys.HOME), key(Keys.RIGHT)) == (LAST - 1, 0, 1)
        assert find(".rv-speed").get_property("value") == "0.5"


@pytest.mark.parametrize("plain_http", [False, True])
def test_a_link_to_a_step_is_copied(firefox, find, plain_http):
    if plain_http:
        firefox.execute_script("delete Navigator.prototype.clipboard")
    find(f".rv-steps li:nth-child({5 + plain_http}) button").click()
    find(".rv-toolbar button.rv-tool").click()
    assert wait_for(lambda: find(".rv-notice").text, "the notice") == "Link copied."

    firefox.execute_script("document.body.append(document.createElement('textarea'))")
    find("textarea").send_keys(Keys.CONTROL, "v")
    assert find("textarea").get_property("value").endswith(f"/replay#step={4 + plain_http}")


def test_a_finger_taps_the_buttons_and_drags_along_the_timeline(firefox, find):
    touch = ActionBuilder(firefox, mouse=PointerInput("touch", "finger"), duration=0)
    finger = touch.pointer_action
    finger.move_to(find("[aria-label='Next step']")).pointer_down().pointer_up()
    touch.perform()
    wait_for(lambda: step(find) == 1, "the tap")

    track = find(".rv-track")
    finger.move_to(track).pointer_down().move_to(track, track.size["width"] // 2).pointer_up()
    touch.perform()
    wait_for(lambda: step(find) == LAST, "the drag")
    assert not find(".rv-tip").is_displayed()
