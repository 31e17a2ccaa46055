"""How soon a browser shows the replay of a very long match."""

import json
import random
import shutil
import tempfile
import time
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from bench.figure import Figure
from bench.sites import new_site
from engine import Turn, load_game
from engine.log import Log
from engine.referee import Referee
from tests.support import scripts
from tests.support.browser import QUIET

STEPS = 5800
VISITS = 5

STORE = """
from ladder.matches.packing import pack_log
from ladder.roster.house import house_version
from ladder.work.tasks import play
from tests.support import make
make.pairs(house_version("vanguard", "random"), house_version("vanguard", "greedy"))
play()
StoredLog.objects.update(data=pack_log(json.load(open({file!r}))))
"""

# Resolves once the element has been painted, with the time since the navigation began.
SHOWN = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now();
}"""


def long_match() -> Log:
    """Both seats hardly ever stop."""

    def act(turn: Turn) -> str:
        if "roll" in turn.actions:
            return "roll" if random.random() < 0.995 else "stop"
        return random.choice(turn.actions)

    seed = 0
    while True:
        random.seed(seed := seed + 1)
        log = Referee(load_game("vanguard"), str(seed)).play([act, act])
        if abs(len(log["steps"]) - STEPS) < 200:
            return log


def visit(browser: Browser, url: str) -> tuple[float, float, float]:
    """The milliseconds to the board and to the whole replay, and then to the board once more."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        time.sleep(1)
        page.goto(url, wait_until="commit")
        first = page.evaluate(SHOWN, ".rv-board"), page.evaluate(SHOWN, ".rv-steps")
        page.goto("about:blank")
        time.sleep(1)
        page.goto(url, wait_until="commit")
        again = page.evaluate(SHOWN, ".rv-board")
        page.evaluate(SHOWN, ".rv-steps")
        return *first, again


def measure() -> list[Figure]:
    log = long_match()
    with new_site("SQLite") as site, tempfile.NamedTemporaryFile("w") as file:
        json.dump(log, file)
        file.flush()
        site.python(scripts.PAUSE + STORE.format(file=file.name))
        with site.up(), sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=QUIET
            )
            url = f"{site.url}/matches/1/"
            while site.api.get("matches/1/analysis/").status_code == 202:
                time.sleep(1)
            board, whole, again = zip(
                *(visit(browser, f"{url}#step=0") for _ in range(VISITS)), strict=True
            )
            sent = site.api.get(f"{url}replay/").num_bytes_downloaded
    name = f"the replay of a match of {len(log['steps']):,} steps"
    return [
        Figure(f"{name}: its first picture", median(board), "ms", at_most=300),
        Figure(f"{name}: the same with the scripts cached", median(again), "ms", at_most=300),
        Figure(f"{name}: all of it", median(whole), "ms"),
        Figure(f"{name}: sent, compressed", sent / 1024, "KB"),
    ]
