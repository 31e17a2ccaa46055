"""What the site adds to each move of a connected bot, and what waiting clients cost its pages."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import httpx

from bench.figure import Figure
from bench.sites import DATABASES, new_site
from tests.support.site import Site

MOVES, CLIENTS, PAGES = 300, 50, 150
GAME = "nine-nations"
# One quick rival, and so a ladder with nothing to play.
ONLY_RANDOM = 'Version.objects.exclude(bot__name="random").update(status="standby")'


def measure() -> Iterator[Figure]:
    for database in DATABASES:
        with new_site(database, ESCALERA_CONNECTED="yes") as site, site.up():
            site.python(ONLY_RANDOM)
            token = site.add_user(staff=True)  # who may have any number of bots
            for figure in (*_pages(site, token), *_moves(site, token)):
                yield figure.of(database)


def _connect(client: httpx.Client, name: str) -> str:
    made = client.post("connections/", json={"game": GAME, "name": name}).raise_for_status()
    return f"connections/{made.json()['id']}/"


def _moves(site: Site, token: str) -> list[Figure]:
    """From sending a move to having the next turn, with the rival's answer in between."""
    times: list[float] = []
    with site.client(token) as client:
        route, sent = _connect(client, "mover"), None
        news = client.post(f"{route}poll/").json()
        while len(times) < MOVES:
            if not news["turns"]:
                sent = sent if news["playing"] else None
                time.sleep(news["wait"] if news["playing"] else 0)
                news = client.post(f"{route}poll/").raise_for_status().json()
                continue
            turn, now = news["turns"][0], time.perf_counter()
            if sent and sent[0] == turn["match"]:
                times.append(1000 * (now - sent[1]))
            sent = turn["match"], now
            move = {"match": turn["match"], "number": turn["number"], "action": turn["actions"][0]}
            news = client.post(f"{route}moves/", json=move).raise_for_status().json()
    name = "from a connected bot's move to its next turn"
    return [
        Figure(f"{name}, median", median(times), "ms", at_most=100),
        Figure(f"{name}, 95th percentile", quantiles(times, n=20)[-1], "ms"),
    ]


def _pages(site: Site, token: str) -> list[Figure]:
    stop, ready = threading.Event(), threading.Barrier(CLIENTS + 1, timeout=60)

    def wait_for_a_match(number: int) -> None:
        with site.client(token) as client:
            route = _connect(client, f"waiter {number}")
            ready.wait()
            pause = 4 * number / CLIENTS
            while not stop.wait(pause):
                news = client.post(f"{route}poll/", json={"rated": False}).raise_for_status()
                pause = news.json()["wait"]

    alone = _leaderboard_times(site)
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = threads.map(wait_for_a_match, range(CLIENTS))
        try:
            ready.wait()
            beside = _leaderboard_times(site)
        finally:
            stop.set()
        list(clients)  # which raises what any of them did
    return [
        Figure(f"the leaderboard with {clients} waiting clients, {name}", of(times), "ms")
        for name, of in (("median", median), ("95th percentile", _slow))
        for clients, times in (("no", alone), (CLIENTS, beside))
    ]


def _slow(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def _leaderboard_times(site: Site) -> list[float]:
    times = []
    for _ in range(PAGES):
        time.sleep(0.05)
        page = site.api.get(f"{site.url}/games/{GAME}/").raise_for_status()
        times.append(1000 * page.elapsed.total_seconds())
    return times
