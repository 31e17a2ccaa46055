"""The viewer in Chromium. The `page` fixture fails a test on any error in the console."""

import pytest
from playwright.sync_api import expect

from engine import GAMES
from engine.frames import frames
from engine.games.nine_nations import BORDERS
from tests.viewer.matches import log_of, random_log, random_steps, timed

LOG = timed(log_of("vanguard", random_steps("vanguard", 9)[:90]))
FRAMES = list(frames(LOG))
LAST = len(FRAMES) - 1
MARKED = [index for index, frame in enumerate(FRAMES) if frame.telling.marks]
MARKUP = '<img src=x onerror="console.error(1)"></pre>{1}'


def step(page):
    return int(page.get_by_role("slider", name="Timeline").input_value())


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return step(page)


def key(page, name):
    page.keyboard.press(name)
    return step(page)


def words(page):
    return page.locator(".rv-words").text_content()


def end_of(chapter):
    return max(index for index, frame in enumerate(FRAMES) if frame.chapter == chapter)


def animations(page):
    """How many animations the next step starts."""
    return page.evaluate("""() => {
        document.querySelector('[aria-label="Next step"]').click();
        return document.getAnimations().length;
    }""")


def test_buttons_and_keys_move_by_steps_turns_and_marks(page, watch):
    watch(LOG)
    assert key(page, "ArrowLeft") == 0
    assert key(page, "ArrowRight") == 1
    assert key(page, "Shift+ArrowRight") == end_of("Set-up")
    assert [key(page, name) for name in "]]["] == [MARKED[0], MARKED[1], MARKED[0]]
    assert key(page, "End") == key(page, "ArrowRight") == LAST
    assert " wins" in words(page)
    assert key(page, "Home") == 0

    assert press(page, "Next step") == 1
    assert words(page) == FRAMES[1].telling.words.format("ada", "bob")
    assert page.locator(".rv-clock").all_text_contents() == ["60.00 s", "59.80 s"]
    assert press(page, "Next turn") == end_of("Set-up")
    assert press(page, "Next turn") == end_of("Turn 1")
    assert press(page, "Previous step") == end_of("Turn 1") - 1
    assert press(page, "Previous turn") == end_of("Set-up")
    assert press(page, "End") == LAST
    assert press(page, "Start") == 0


def test_the_keys_still_work_after_a_speed_a_seat_or_a_step_is_chosen(page, watch):
    page.clock.install()
    watch(LOG)
    speed = page.get_by_label("Speed")
    for choose in (
        lambda: (speed.focus(), speed.select_option("2")),
        page.get_by_role("button", name="bob", exact=True).click,
        page.locator(".rv-steps button").nth(3).click,
    ):
        choose()
        key(page, "Space")
        assert page.get_by_role("button", name="Pause").is_visible()
        choose()
        assert (key(page, "End"), key(page, "ArrowLeft"), key(page, "Home")) == (LAST, LAST - 1, 0)
        assert speed.input_value() == "2"


def test_space_works_a_button_that_was_reached_with_tab(page, watch):
    watch(LOG)
    page.get_by_role("button", name="Next turn").focus()
    key(page, "Tab")
    assert key(page, "Space") == LAST


@pytest.mark.parametrize("size", [(1366, 650), (1280, 800), (1920, 950), (360, 700)])
def test_it_holds_still_and_fits_a_laptop(page, watch, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    log = {**LOG, "players": [{"name": "w" * 40}, {"name": "m" * 40}]}
    watch(log, reports={0: {"prints": [], "error": "a line of the traceback\n" * 30}})
    places = page.evaluate("""() => Array.from({length: 45}, () => {
        document.querySelector('[aria-label="Next step"]').click();
        return [".rv-controls", ".rv-track", ".rv-toolbar", ".rv-record"].map(
            (part) => document.querySelector(part).getBoundingClientRect().bottom + scrollY);
    })""")
    assert all(place == places[0] for place in places)
    assert size[0] < 400 or max(places[0]) <= size[1]


def test_the_word_that_a_link_was_copied_stays_while_the_match_plays(page, watch):
    page.clock.install()
    watch(LOG, "")
    copied_at = press(page, "Link to this step")
    page.get_by_text("Link copied.").wait_for()
    page.clock.run_for(2000)
    assert step(page) > copied_at
    assert page.get_by_text("Link copied.").is_visible()


def test_it_plays_by_itself_pauses_and_stops_at_the_end(page, watch):
    page.clock.install()
    watch(log_of("vanguard", random_steps("vanguard", 0)[:20]), "")
    paused = key(page, "Space")
    page.clock.run_for(5000)
    assert step(page) == paused

    key(page, "+")
    assert page.get_by_label("Speed").input_value() == "2"
    page.get_by_label("Speed").select_option("8")
    press(page, "Play")
    page.clock.run_for(2000)
    assert step(page) == 21
    assert page.get_by_role("button", name="Play", exact=True).is_visible()


def test_the_timeline_scrubs_and_snaps_to_its_marks(page, watch):
    watch(LOG)
    assert page.locator(".rv-mark").count() == sum(len(frame.telling.marks) for frame in FRAMES)
    box = page.locator(".rv-track").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 10 / LAST, y)
    assert "ada places" in page.locator(".rv-tip").inner_text()
    page.mouse.down()
    assert step(page) == 10
    page.mouse.move(box["x"] + box["width"] * MARKED[0] / LAST - 4, y)
    assert step(page) == MARKED[0]
    page.mouse.move(box["x"] + box["width"] + 50, y)
    page.mouse.up()
    assert step(page) == LAST


def test_a_link_opens_a_step_as_one_seat_saw_it(page, watch):
    watch(LOG, "#step=22&seat=0")
    hidden = page.locator(".rv-board [data-rank=hidden]")
    assert (step(page), words(page)) == (22, "bob places a hidden piece in column 12.")
    assert hidden.count() == 11
    assert page.locator(".rv-clock").all_text_contents() == ["", "57.80 s"]

    press(page, "Whole table")
    page.wait_for_url("**/replay#step=22")
    assert (hidden.count(), words(page)) == (0, FRAMES[22].telling.words.format("ada", "bob"))

    page.locator(".rv-steps").get_by_role("button", name="20 bob places").click()
    press(page, "Link to this step")
    assert page.url.endswith("#step=20")

    page.evaluate("location.hash = '#step=99999&seat=1'")
    page.get_by_role("button", name="bob", exact=True, pressed=True).wait_for()
    assert step(page) == LAST


def test_back_returns_to_the_step_that_was_playing(page, watch):
    page.clock.install()
    watch(LOG, "")
    page.get_by_role("button", name="Pause").wait_for()
    page.clock.run_for(3000)
    left_at = page.evaluate("""() => {
        const link = Object.assign(document.createElement("a"), {href: "/demo"});
        link.addEventListener("click", (event) => event.preventDefault());
        document.body.appendChild(link).click();
        return document.querySelector("input").valueAsNumber;
    }""")
    page.goto(page.url.replace("replay", "demo"))
    page.go_back()
    page.get_by_role("button", name="Play", exact=True).wait_for()
    assert step(page) >= left_at > 0


def test_escape_closes_help(page, watch):
    watch(LOG)
    page.get_by_text("Help").click()
    expect(page.get_by_text("Play or pause")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Play or pause")).to_be_hidden()


def test_an_owner_sees_prints_and_the_traceback_and_markup_stays_text(page, watch):
    log = log_of("vanguard", random_steps("vanguard", 0)[:3], players=[{"name": MARKUP}, {}])
    report = {"prints": [[1, f"second {MARKUP}"], [3, "last words"]], "error": f"line 7 {MARKUP}"}
    watch(log, "#step=2", reports={0: report})
    current = page.locator(".rv-steps [aria-current] pre")
    assert words(page).startswith(f"{MARKUP} places")
    assert current.text_content() == f"second {MARKUP}"
    key(page, "End")
    assert words(page) == f"Seat 1 wins by forfeit. {MARKUP} crashed."
    assert current.text_content() == "last words"
    assert page.locator(".rv-failure pre").text_content() == f"line 7 {MARKUP}"
    assert page.locator("img").count() == 0


def test_a_step_is_animated_unless_the_reader_prefers_reduced_motion(page, watch):
    watch(LOG, f"#step={end_of('Set-up')}")
    assert animations(page) > 0
    page.emulate_media(reduced_motion="reduce")
    assert animations(page) == 0


@pytest.mark.parametrize("name", GAMES)
def test_each_kind_of_step_is_drawn_and_described_on_a_phone(page, watch, name):
    log = random_log(name, 3, players=[{"name": "a" * 60}, {"name": "b" * 60}])
    page.set_viewport_size({"width": 340, "height": 700})
    watch(log, "#step=0&seat=1")
    kinds = {(frame.telling.hint, frame.actor): index for index, frame in enumerate(frames(log, 1))}
    spoken = page.evaluate(
        """(steps) => steps.map((step) => {
            const slider = document.querySelector("input");
            slider.value = step - 1;
            slider.dispatchEvent(new Event("input"));
            document.querySelector('[aria-label="Next step"]').click();
            return document.querySelector(".rv-board").getAttribute("aria-label");
        })""",
        list(kinds.values()),
    )
    assert len(set(spoken)) > 8
    assert not [text for text in spoken if "undefined" in text or "null" in text]
    assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.parametrize("name", GAMES)
def test_a_forfeit_before_the_first_step_is_shown(page, watch, name):
    watch(log_of(name, [], {"winner": 0, "reason": "timeout"}), "#step=1")
    assert words(page) == "ada wins by forfeit. bob ran out of time before the first step."


def test_a_replay_that_cannot_be_fetched_says_so(page, watch):
    page.route("**/data*", lambda route: route.fulfill(status=503))
    watch(LOG, ready="[role=alert]")
    assert "the server answered 503" in page.get_by_role("alert").text_content()
    assert "503" in page.errors.pop()


def test_the_demo_plays_by_itself_until_it_is_paused(page, watch):
    page.clock.install()
    watch(LOG, "", part="demo", ready="[aria-label=Pause]")
    heading = page.locator(".rv-chapter")
    first = heading.text_content()
    page.clock.run_for(6000)
    page.get_by_role("button", name="Pause").click()
    paused = heading.text_content()
    page.clock.run_for(6000)
    assert first != paused == heading.text_content()


def test_the_countries_on_the_map_touch_at_the_borders_of_the_rules_and_nowhere_else(page, watch):
    watch(log_of("nine-nations", []))
    touching = page.evaluate("""() => {
        const countries = [...document.querySelectorAll("[data-country]")];
        const near = (point, other) => [[3, 0], [-3, 0], [0, 3], [0, -3]].some(
            ([x, y]) => other.isPointInFill(new DOMPoint(point[0] + x, point[1] + y)));
        return countries.flatMap((one, index) => {
            const points = one.getAttribute("d").slice(1, -1).split("L")
                .map((point) => point.split(" ").map(Number));
            return countries.slice(index + 1).map((other) => [
                one.dataset.country, other.dataset.country,
                points.filter((point) => near(point, other)).length,
            ]);
        }).filter(([, , points]) => points);
    }""")
    assert {frozenset(pair) for *pair, _ in touching} == set(map(frozenset, BORDERS))
    assert min(points for *_, points in touching) > 10  # a border that can be seen, not a corner


def test_a_long_match_shows_the_linked_step_while_the_rest_loads(page, watch, monkeypatch):
    monkeypatch.setattr("ladder.viewer.data.QUICK_STEPS", 10)
    held = []
    page.route("**/data", lambda route: held.append(route))
    page.route("**/data?glimpse=0", lambda route: None)  # the preload: never answered, not needed
    watch(log_of("vanguard", random_steps("vanguard", 1)[:90]), "#step=60")
    expect(page.get_by_role("status")).to_contain_text("Loading the rest")
    glimpse = page.locator(".rv-board").get_attribute("aria-label")
    held.pop().continue_()
    expect(page.get_by_role("slider", name="Timeline")).to_have_value("60")
    assert page.locator(".rv-board").get_attribute("aria-label") == glimpse
