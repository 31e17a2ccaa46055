"""Playing in Chromium, with real clicks and taps. The matches are seeded, and not animated."""

from dataclasses import replace
from inspect import getsource
from itertools import cycle

import pytest
from playwright.sync_api import expect

from bots.analyst import analyse, worst_decision
from bots.limits import Clock
from engine.log import verify
from engine.registry import title_of
from ladder.analysis.services import analyse_all
from ladder.roster.house import house_version
from ladder.tables import playing, services
from ladder.tables.models import Table
from tests.ladder.tables import seer
from tests.ladder.tables.playing import act, between, person, stand_off
from tests.support import make
from tests.support.browser import new_context
from tests.support.examples import example_path
from tests.support.games import CONNECT_FOUR, PIG, islands, write

pytestmark = pytest.mark.django_db(transaction=True)

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True}
SHORT_MATCHES = {"vanguard": seer.SEED, "nine-nations": "table 54", "friends": "table 299"}
MOST_PRESSES = 200
COME_BACK = "document.dispatchEvent(new Event('visibilitychange'))"
SEEDED_SHUFFLE = "let lot = 1; Math.random = () => (lot = (lot * 75) % 257) / 257"

# Waits for the person's turn, and says where to press: on the board, wherever that is possible.
NEXT_PRESS = """async (waitsForBot) => {
    const table = document.querySelector("escalera-table");
    const rest = ["turn", "finished", "abandoned", !waitsForBot && "playing"];
    await new Promise((resolve) => {
        const look = () => rest.includes(table.dataset.showing) && (watch.disconnect(), resolve());
        const watch = new MutationObserver(look);
        watch.observe(table, { attributes: true });
        setTimeout(resolve, 60_000);
        look();
    });
    if (table.dataset.showing !== "turn") return table.dataset.showing;
    const found = ["[data-name=ready]", ".vg-ring", ".nn-open", ".nn-commit .primary",
        ".nn-cards :enabled", window.rolled ? "[data-name=stop]" : "[data-name=roll]"]
        .map((each) => table.querySelector(each)).find(Boolean);
    window.rolled ||= found.dataset.name === "roll";
    const { x, y, width, height } = found.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
UNDER_THE_RESULT = """() => [...document.querySelectorAll(".rv-board text")].filter((text) => {
    const [a, b] = [text, document.querySelector(".rv-result")]
        .map((node) => node.getBoundingClientRect());
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}).map((text) => text.textContent)"""


@pytest.fixture
def visit(browser, live_server):
    """Call it for a new visitor's page. The test fails if any has an error in its script."""
    contexts, errors = [], []

    def visit(path, device=DESKTOP, pace="Instant", *, reviewed=False):
        contexts.append(context := new_context(browser, reduced_motion="reduce", **device))
        context.add_init_script(f"localStorage['pace guest'] = '\"{pace}\"'")
        context.add_init_script(SEEDED_SHUFFLE)
        if not reviewed:  # asked for as a test ends, it could write a row after the tidying up
            context.route("**/analysis/", lambda route: route.abort())
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(live_server.url + path)
        page.press_at = page.touchscreen.tap if device is PHONE else page.mouse.click
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(autouse=True)
def long_clock(settings):
    settings.MATCH_LIMITS = replace(settings.MATCH_LIMITS, clock=Clock.parse("3600"))


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Call it with a file's name and text, and that is the site's one game."""
    return lambda name, text: monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / name, text))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sit_down(visit, game, against="Easy", **options):
    house_version(game, "random")
    page = visit("/play/", **options)
    button(page.get_by_role("form", name=f"Play {title_of(game)}"), against).click()
    page.wait_for_selector("[data-showing]")
    return page


def my_turn(page):
    page.wait_for_selector("[data-showing=turn]")


def skip_to_my_turn(page):
    while page.wait_for_selector("[data-name=skip], [data-showing=turn]").get_attribute(
        "data-name"
    ):
        page.keyboard.press("Escape")


def come_back_to(page):
    """Which makes it ask for news at once."""
    with page.expect_response("**/state/*"):
        page.evaluate(COME_BACK)


def play_out(*pages):
    """One page waits for its bot. Of two, each plays until it is the other's turn."""
    turns = cycle(pages)
    page = next(turns)
    for _ in range(MOST_PRESSES):
        spot = page.evaluate(NEXT_PRESS, len(pages) == 1)
        if spot == "playing" and pages[1:]:
            come_back_to(page := next(turns))
        elif isinstance(spot, list):
            page.press_at(*spot)
        else:
            break
    assert spot == "finished", page.locator(".tb-desk").inner_text()


def army(page):
    pieces = page.locator(".rv-targets [data-rank]")
    return pieces.evaluate_all("(all) => all.map((each) => each.dataset.rank)")


def actions_of(seat):
    steps = Table.objects.latest("created").log()["steps"]
    return [step["action"] for step in steps if step["actor"] == seat]


@pytest.mark.parametrize("game", ["vanguard", "nine-nations"])
def test_a_guest_plays_a_whole_match_on_the_board(visit, lane, game, monkeypatch):
    monkeypatch.setattr(services, "new_seed", lambda: SHORT_MATCHES[game])
    greedy = house_version(game, "greedy")
    if game == "vanguard":
        make.version(greedy.bot.owner, "greedy", source=getsource(seer))
    page = sit_down(visit, game, "Medium", device=PHONE)
    play_out(page)

    log = Table.objects.get().log()
    verify(log)
    assert log["result"]["reason"] in Table.objects.get().referee().game.reasons
    verdict = {0: "You won!", 1: "You lost."}[log["result"]["winner"]]
    expect(page.locator(".tb-question")).to_have_text(verdict)
    assert page.locator(".tb-steps li").count() == len(log["steps"]) + 2
    for size in (PHONE["viewport"], DESKTOP["viewport"]):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        assert set(page.evaluate(UNDER_THE_RESULT)) <= {"6", "7", "8"}  # the far gates of Vanguard


def test_after_a_loss_the_worst_decision_is_told_and_drawn(visit, lane, monkeypatch):
    monkeypatch.setattr(services, "new_seed", lambda: SHORT_MATCHES["nine-nations"])
    page = sit_down(visit, "nine-nations", device=PHONE, reviewed=True)
    for _ in range(6):
        page.press_at(*page.evaluate(NEXT_PRESS, True))
    my_turn(page)
    with page.expect_response("**/analysis/"):
        button(page, "Resign").click()
    analyse_all()

    log = Table.objects.get().log()
    analysis = analyse(log)
    worst = analysis["steps"][worst_decision(log, analysis, 1 - log["result"]["winner"])]
    expect(page.locator(".tb-worst")).to_contain_text(worst["better"].split("} ")[1])
    expect(page.locator(".tb-worst")).to_contain_text("resignation")
    button(page, "Show it on the board").click()
    expect(page.locator(".rv-better .rv-ring").first).to_be_in_viewport()
    button(page, "Show the ending").click()
    expect(page.locator(".rv-result")).to_be_visible()


def test_two_friends_play_a_variant_on_its_map_in_two_browsers_and_agree_on_a_rematch(
    visit, live_server, monkeypatch, offer
):
    monkeypatch.setattr(services, "new_seed", lambda: SHORT_MATCHES["friends"])
    offer("islands.json", islands(to_win=2))
    host = sit_down(visit, "islands", "A friend")
    link = host.locator("#invitation").inner_text()
    friend = visit(link.removeprefix(live_server.url), PHONE)
    for page in (host, friend):  # a page that has waited for a player is loaded afresh
        page.wait_for_selector("[data-showing=turn], [data-showing=playing]")
    play_out(host, friend)
    verify(log := Table.objects.get().log())
    assert log["result"]["reason"] == "countries"

    button(host, "Rematch").click()
    expect(host.get_by_text("Your rematch is offered")).to_be_visible()
    button(friend, "Accept the rematch").click()
    expect(friend.locator(".tb-near.rv-seat-0")).to_be_visible()
    expect(host.locator(".tb-near.rv-seat-1")).to_be_visible()
    assert host.url == friend.url != link


def test_an_army_is_arranged_by_drag_tap_and_key_and_no_mishap_loses_or_repeats_a_move(visit, lane):
    page = sit_down(visit, "vanguard", pace="Slow")
    pieces = page.locator(".rv-targets [data-rank]")
    offered = army(page)
    button(page, "Shuffle").click()
    wanted = army(page)
    assert sorted(wanted) == sorted(offered) != wanted != offered
    expect(page.locator(".tb-hints")).to_contain_text("Get your general across")
    pieces.nth(0).drag_to(pieces.nth(5))
    pieces.nth(1).click()
    pieces.nth(9).click()
    for index in (2, 10):
        page.locator(".rv-target").nth(index).press("Enter")
    for a, b in [(0, 5), (1, 9), (2, 10)]:
        wanted[a], wanted[b] = wanted[b], wanted[a]
    page.reload()
    my_turn(page)
    assert army(page) == wanted

    # The first try reaches the site, and its answer is lost.
    page.route("**/act/*", lambda route: route.fetch() and route.abort(), times=1)
    button(page, "Ready").dblclick()
    skip_to_my_turn(page)
    assert [action.split()[2] for action in actions_of(0)] == wanted

    page.keyboard.press("1")
    expect(page.locator("[data-name=roll]")).to_contain_text("risk")
    button(page, "Resign").click()
    expect(page.locator(".tb-question")).to_have_text("You lost.")
    assert len(actions_of(0)) == 12

    button(page, "Rematch").click()
    expect(page.locator(".tb-near.rv-seat-1")).to_be_visible()
    skip_to_my_turn(page)
    own, enemy = pieces.first, page.locator("[data-rank=hidden]").first
    assert own.bounding_box()["y"] > enemy.bounding_box()["y"]


def test_a_card_can_be_taken_back_until_it_is_played_with_the_keyboard_alone(visit, lane):
    page = sit_down(visit, "nine-nations")
    for _ in range(5):
        my_turn(page)
        in_view = page.locator(".tb-prompt .nn-cards button").count()
        page.keyboard.press(page.locator(".rv-target").first.get_attribute("aria-keyshortcuts"))
    assert in_view == 3  # a unit is placed with the cards in mind
    my_turn(page)
    question = page.locator(".tb-question")
    page.locator(".nn-cards :enabled").first.press("Enter")
    asked = question.inner_text()
    page.locator(".rv-target").first.press("Enter")
    assert question.inner_text() != asked
    page.keyboard.press("Escape")
    assert question.inner_text() == asked
    page.keyboard.press("Escape")
    assert (question.inner_text(), len(actions_of(0))) == ("Play a card.", 5)


def test_one_press_plays_out_a_stand_off(visit):
    page = sit_down(visit, "vanguard", "A friend")
    table = Table.objects.get()
    table.seats.create(number=1, guest="a friend who holds back", holding=True)
    Table.objects.update(status="playing")
    playing.record(table, stand_off())
    button(page, "Hold back to the end").click()
    expect(page.locator(".tb-words")).to_contain_text("100 busts in a row")


def test_a_plain_game_has_buttons_and_a_move_and_a_resignation_outlast_a_lost_connection(
    visit, lane, offer
):
    offer("pig.py", PIG)
    page = sit_down(visit, "pig")
    expect(page.locator(".tb-near")).to_contain_text("you, seat 0")
    notice = page.get_by_text("The site is not answering")
    page.route("**/tables/**", lambda route: route.abort())
    page.evaluate(COME_BACK)
    expect(notice).to_be_visible()
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        button(page, "roll").click()
    expect(notice).to_be_visible()
    button(page, "Leave").click()

    page.unroute("**/tables/**")
    expect(page.locator(".tb-question")).to_have_text("You lost.")
    expect(notice).to_be_hidden()
    assert actions_of(0) == ["roll"]


def test_a_grid_is_played_by_its_squares(visit, lane, offer):
    offer("four.py", CONNECT_FOUR)
    page = sit_down(visit, "connect-four")
    page.get_by_role("group", name="Choices on the board").get_by_label("drop 4").click()
    expect(page.locator(".rv-board .pl-piece")).to_have_count(2)
    assert actions_of(0) == ["drop 4"]


def test_what_is_typed_outlasts_the_others_moves_and_a_refusal(visit, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", example_path("auction"))
    page, friends = (
        sit_down(visit, "auction", "Friends", device=PHONE),
        [person() for _ in range(7)],
    )
    table, field = Table.objects.get(), page.get_by_label("Type an action")
    for friend in friends:
        services.join(table, friend)
    field.fill("bid 10")
    for friend in friends[1:]:
        act(table, friend)
    come_back_to(page)
    page.keyboard.type("0\n")
    expect(page.get_by_text("'bid 100' is not legal")).to_be_visible()
    expect(field).to_have_value("bid 100")
    field.fill("bid 33")
    button(page, "Play").dblclick()
    expect(page.locator(".tb-question")).to_contain_text("You chose bid 33. Waiting for")
    act(table, friends[0])
    assert actions_of(0) == ["bid 33"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_next_account_in_a_tab_gets_neither_the_last_ones_army_nor_its_choices(
    visit, live_server, client
):
    ada, bob = person(), person()
    table, page = between(ada, bob), visit("/healthz")

    def army_of(visitor):
        client.force_login(visitor.user)
        [(name, cookie)] = client.cookies.items()
        page.context.add_cookies([{"name": name, "value": cookie.value, "url": live_server.url}])
        page.goto(live_server.url + table.get_absolute_url())
        page.wait_for_selector("[data-showing]")
        return army(page)

    offered = army_of(ada)  # the shuffle is seeded anew for each page
    button(page, "Shuffle").click()
    page.get_by_label("Hints").uncheck()
    assert army(page) != offered
    assert army_of(bob) == offered
    expect(page.get_by_label("Hints")).to_be_checked()


def test_a_rule_that_ones_own_move_brings_up_gets_its_hint(visit):
    shown = visit("/static/tables/hints.js").evaluate(
        """async () => {
            const { hints } = await import("/static/tables/hints.js");
            const match = { seat: 0, hints: { a: "A", b: "B", c: "C" } };
            const teacher = hints(match, { game: "any", player: "guest", isNew: true });
            for (const hint of "abc") teacher.meet({ hint, actor: 0 });
            return [1, 2, 3].map(() => {
                teacher.show();
                teacher.read();
                return teacher.node.textContent;
            });
        }"""
    )
    assert shown == ["AB", "C", ""]


@pytest.mark.parametrize(
    ("game", "taps", "told"),
    [
        ("chess", ["Square g 8", "Square f 6"], "with Black: Nf6"),
        ("othello", ["d3"], ": d3."),
    ],
)
def test_a_board_of_openspiel_is_played_by_tapping(visit, lane, monkeypatch, game, taps, told):
    monkeypatch.setenv("ESCALERA_GAMES", f"openspiel:{game}")
    house_version(game, "random")
    page = visit(f"/play/{game}/", PHONE)
    page.get_by_role("button", name="Play", exact=True).tap()
    for name in taps:
        page.locator(f".rv-targets [data-name='{name}']").tap()
    expect(page.locator(".tb-steps")).to_contain_text(told)
