"""Matches a second through the whole service, beside `escalera compare` on the same cores."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx

from bench.field import fill_with_copies
from bench.figure import Figure
from bench.sites import DATABASES, megabytes, new_site
from tests.support.site import Site

ROUNDS = 5
WINDOW_SECONDS = 10
READERS = 20
RANDOM = "import random\ndef act(turn):\n    return random.choice(turn.actions)\n"

BYTES_A_MATCH = """
from django.db import connection
cursor = connection.cursor()
if connection.vendor == "sqlite":
    cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
else:
    cursor.execute("SELECT pg_database_size(current_database())")
print(json.dumps([cursor.fetchone()[0], Match.objects.finished().count()]))
"""


def measure() -> list[Figure]:
    return [figure for database in DATABASES for figure in _measure(database)]


def _measure(database: str) -> list[Figure]:
    with new_site(database, ESCALERA_REST_INTERVAL="0", ESCALERA_METRICS_TOKEN="bench") as site:
        fill_with_copies(site, RANDOM, bots=8)
        empty, _ = site.python(BYTES_A_MATCH)
        # The four are taken in turn, so that a slow minute of the machine hits them alike.
        rounds = [
            [rate(site, cores) for cores in (1, 2) for rate in (_compare_rate, _rate)]
            for _ in range(ROUNDS)
        ]
        alone, one, compare, two = zip(*rounds, strict=True)
        with site.up(workers=2):
            memory = [_memory_after(site, matches) for matches in (1_000, 4_000)]
            errors, requests = _read_while_busy(site)
        size, matches = site.python(BYTES_A_MATCH)
    figures = [
        Figure("escalera compare, two jobs", median(compare), "matches/s"),
        Figure("escalera compare, two jobs against one", _ratio(compare, alone), "×"),
        Figure("stored and rated, one worker", median(one), "matches/s"),
        Figure("stored and rated, two workers", median(two), "matches/s"),
        Figure("two workers against compare", 100 * _ratio(two, compare), "%", at_least=85),
        Figure("two workers against one", _ratio(two, one), "×", at_least=1.7),
        Figure(f"errors in {requests:,} requests of {READERS} readers", errors, "", at_most=0),
        *memory,
        Figure("a stored Vanguard match", (size - empty) / matches / 1024, "KB", at_most=4),
    ]
    return [figure.of(database) for figure in figures]


def _ratio(rates: Sequence[float], others: Sequence[float]) -> float:
    """Taken within each round, since the machine's speed drifts between them."""
    return median(rate / other for rate, other in zip(rates, others, strict=True))


def _compare_rate(site: Site, jobs: int) -> float:
    """The difference between a long run and a short one leaves the start-up out."""

    def seconds(matches: int) -> float:
        started = time.perf_counter()
        site.run(
            *["compare", "vanguard", "random", "random", "--raw", "--jobs"],
            jobs,
            "--matches",
            matches,
        )
        return time.perf_counter() - started

    return 300 * jobs / (seconds(300 * jobs + 10) - seconds(10))


def _rate(site: Site, workers: int) -> float:
    with site.up(workers=workers):
        _play(site, 100 * workers)
        before, started = _finished(site), time.perf_counter()
        time.sleep(WINDOW_SECONDS)
        return (_finished(site) - before) / (time.perf_counter() - started)


def _read_while_busy(site: Site) -> tuple[int, int]:
    match = site.api.get("matches/", params={"status": "finished"}).json()["results"][0]["id"]
    paths = ["/", "/games/vanguard/", "/bots/10/", "/matches/", f"/matches/{match}/"]
    paths += ["/api/v1/matches/", f"/api/v1/matches/{match}/log/"]
    until = time.monotonic() + WINDOW_SECONDS

    def read(_: int) -> list[bool]:
        answers = []
        with httpx.Client(base_url=site.url, timeout=30, trust_env=False) as client:
            while time.monotonic() < until:
                try:
                    answers += [client.get(path).is_success for path in paths]
                except httpx.TransportError:
                    answers.append(False)
        return answers

    with ThreadPoolExecutor(READERS) as readers:
        answers = [answer for each in readers.map(read, range(READERS)) for answer in each]
    return answers.count(False), len(answers)


def _memory_after(site: Site, matches: int) -> Figure:
    _play(site, matches)
    samples = []
    for _ in range(9):  # bots come and go, so one sample would be noise
        time.sleep(0.2)
        samples.append(megabytes(site))
    return Figure(f"memory after {matches:,} more matches", median(samples), "MB")


def _play(site: Site, matches: int) -> None:
    goal = _finished(site) + matches
    while _finished(site) < goal:
        time.sleep(1)


def _finished(site: Site) -> int:
    metrics = site.api.get(f"{site.url}/metrics", headers={"Authorization": "Bearer bench"}).text
    return int(float(metrics.split("\nescalera_matches_total ")[1].split()[0]))
