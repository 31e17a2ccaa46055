"""`escalera up` as it comes: how soon a new bot has a rating, and what the site costs at rest."""

import time
from statistics import median

from bench.figure import Figure
from bench.sites import megabytes, new_site, processor_seconds
from bots.house import starter_source
from tests.support.site import PREPARE, Site

UPLOADS = 3
REST_SECONDS = 60
# Until the idle fork servers have ended. A process that ends takes its time out of the sum.
SETTLING_SECONDS = 40


def measure() -> list[Figure]:
    return [*_uploads(), *_rest()]


def _uploads() -> list[Figure]:
    """Each goes to a site that has just started, where the house bots are busiest."""
    times = []
    for _ in range(UPLOADS):
        with new_site("SQLite", ESCALERA_REST_INTERVAL="") as site, site.up(workers=2):
            times.append(_seconds_to_a_rating(site))
    name = "upload of the Vanguard starter to ±50 Elo"
    return [
        Figure(f"{name}, median of {UPLOADS}", median(times), "s", at_most=20),
        Figure(f"{name}, slowest", max(times), "s", at_most=20),
    ]


def _seconds_to_a_rating(site: Site) -> float:
    with site.client(site.add_user()) as client:
        started = time.perf_counter()
        file = ("bot.py", starter_source("vanguard").encode())
        form = {"game": "vanguard", "name": "starter"}
        version = client.post("versions/", data=form, files={"file": file}).json()["id"]
        while not any(
            row["version_id"] == version and row["elo_high"] - row["elo_low"] <= 100
            for row in client.get("games/vanguard/leaderboard/").json()["results"]
        ):
            time.sleep(0.25)
        return time.perf_counter() - started


def _rest() -> list[Figure]:
    """A wide interval and no slow bots bring the rest sooner, and do not change its cost."""
    with new_site("SQLite", ESCALERA_REST_INTERVAL="100") as site:
        site.python(PREPARE)
        with site.up(workers=2):
            _wait_for_rest(site)
            before = processor_seconds(site)
            time.sleep(REST_SECONDS)
            share = 100 * (processor_seconds(site) - before) / REST_SECONDS
            return [
                Figure("processor at rest", share, "% of a core", at_most=2),
                Figure("memory at rest", megabytes(site), "MB", at_most=450),
            ]


def _wait_for_rest(site: Site) -> None:
    before, now = None, site.api.get("matches/").text
    while now != before:
        time.sleep(8)
        before, now = now, site.api.get("matches/").text
    time.sleep(SETTLING_SECONDS)
