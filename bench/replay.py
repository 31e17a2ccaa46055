"""How soon a browser shows the replay of a very long match."""

import json
import random
import tempfile
import time
from statistics import median

from bench.chromium import Tab, chromium
from bench.figure import Figure
from bench.sites import new_site
from engine import Turn, load_game
from engine.log import Log
from engine.referee import Referee
from tests.support import scripts

STEPS = 5800
VISITS = 7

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
    const changed = (done) =>
        new MutationObserver(done).observe(document, { childList: true, subtree: true });
    while (!document.querySelector(selector)) await new Promise(changed);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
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


def visit(tab: Tab, url: str) -> tuple[float, float, float]:
    """The milliseconds to the board and to the whole replay, and then to the board once more."""
    times = []
    for _ in range(2):
        tab.go("about:blank")
        time.sleep(2)
        tab.go(url)
        times += [tab.evaluate(f"({SHOWN})({part!r})") for part in (".rv-board", ".rv-steps")]
    tab.close()
    return times[0], times[1], times[2]


def measure() -> list[Figure]:
    log = long_match()
    with new_site("SQLite") as site, tempfile.NamedTemporaryFile("w") as file:
        json.dump(log, file)
        file.flush()
        site.python(scripts.PAUSE + STORE.format(file=file.name))
        with site.up(), chromium() as browser:
            url = f"{site.url}/matches/1/"
            while site.api.get("matches/1/analysis/").status_code == 202:
                time.sleep(1)
            board, whole, again = zip(
                *(visit(Tab(browser), f"{url}#step=0") for _ in range(VISITS)), strict=True
            )
            sent = site.api.get(f"{url}replay/").num_bytes_downloaded
    name = f"the replay of a match of {len(log['steps']):,} steps"
    return [
        Figure(f"{name}: its first picture", median(board), "ms", at_most=300),
        Figure(f"{name}: the same with the scripts cached", median(again), "ms", at_most=300),
        Figure(f"{name}: all of it", median(whole), "ms"),
        Figure(f"{name}: sent, compressed", sent / 1024, "KB"),
    ]
