"""How soon a quick bot's answer shows in a browser, while the ladder keeps every slot busy."""

from collections.abc import Iterator
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from bench.figure import Figure
from bench.sites import DATABASES, new_site
from tests.support.browser import QUIET, find_chromium

ANSWERS = 30

# Plays on by itself. An answer's time runs from the person's press to the first drawing of a step
# of the bot's, and counts only where the bot is next: a battle in between is shown at its own pace.
PLAY = """async (wanted) => {
    const table = document.querySelector("escalera-table");
    const until = (met) => new Promise((resolve) => {
        const watch = new MutationObserver(() => met() && (watch.disconnect(), resolve()));
        watch.observe(table, { subtree: true, childList: true, attributes: true });
        if (met()) resolve();
    });
    const press = (...selectors) => selectors.map((each) => table.querySelector(each))
        .find(Boolean).dispatchEvent(new MouseEvent("click", { bubbles: true }));
    const steps = () => [...table.querySelectorAll(".tb-steps p")];
    const times = [];
    while (times.length < wanted) {
        await until(() => table.querySelector("[data-name=skip]")
            || ["turn", "finished"].includes(table.dataset.showing));
        if (table.dataset.showing === "finished") return times;
        if (table.dataset.showing !== "turn") { press("[data-name=skip]"); continue; }
        await new Promise((resolve) => setTimeout(resolve, 250));
        const [shown, pressed] = [steps().length, performance.now()];
        press("[data-name=ready]", ".vg-ring", ".nn-open", ".nn-commit .primary",
            ".nn-cards :enabled", "[data-name=stop]");
        const others = () => steps().slice(shown)
            .find((each) => !each.textContent.startsWith("Guest"));
        await until(() => others() || ["turn", "finished"].includes(table.dataset.showing));
        const eventful = [...table.querySelectorAll(".tb-steps li")].slice(shown)
            .some((each) => each.className);
        if (others()?.textContent.startsWith("house") && !eventful) {
            times.push(performance.now() - pressed);
        }
    }
    return times;
}"""


def measure() -> Iterator[Figure]:
    return (figure.of(database) for database in DATABASES for figure in _answers(database))


def _answers(database: str) -> list[Figure]:
    """A ladder that never rests, with a slot for each of two cores."""
    figures = []
    with (
        new_site(database, ESCALERA_REST_INTERVAL="0") as site,
        site.up(workers=2),
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET).new_page()
        for game in ("Vanguard", "Nine Nations"):
            times: list[float] = []
            while len(times) < ANSWERS:
                times += _match(page, site.url, game, ANSWERS - len(times))
            name = f"{game}, from a person's move to greedy's answer on the screen"
            figures += [
                Figure(f"{name}, median", median(times), "ms", at_most=300),
                Figure(f"{name}, 95th percentile", quantiles(times, n=20)[-1], "ms", at_most=300),
            ]
    return figures


def _match(page: Page, url: str, game: str, answers: int) -> list[float]:
    page.goto(f"{url}/play/")
    page.get_by_role("form", name=f"Play {game}").get_by_role("button", name="Medium").click()
    page.wait_for_selector("[data-showing]")
    return list(page.evaluate(PLAY, answers))
