"""Pages and the export, over HTTP, on a site with 100,000 matches and then with 1,000,000."""

import time
from statistics import quantiles

import httpx

from bench.figure import Figure
from bench.sites import DATABASES, megabytes, new_site
from tests.support.site import Site

REQUESTS = 100
PAGES = {
    "leaderboard": ["/games/vanguard/"],
    "bot page": ["/bots/500/"],
    "bot page of a bot in every tenth match": ["/bots/2/"],
    "match list, first page": ["/matches/"],
    "match list, last page": ["/matches/?before=30"],
    "replay, page and frames": ["/matches/5000/", "/matches/5000/replay/"],
    "API match list of one bot": ["/api/v1/matches/?bot=500&status=finished"],
}


def measure() -> list[Figure]:
    return [figure.of(database) for database in DATABASES for figure in _measure(database)]


def _measure(database: str) -> list[Figure]:
    with new_site(database) as site:
        site.python("from bench.big_site import *\nadd_bots()\ngrow_to(100_000)")
        with site.up():
            small = _milliseconds(site)
            # Each of the web server's threads takes some memory the first time that it exports.
            few = max(_export_peak(site, 1_000) for _ in range(16))
            many = _export_peak(site, 100_000)
        site.python("from bench.big_site import *\ngrow_to(1_000_000)")
        with site.up():
            large = _milliseconds(site)
    figures = [
        Figure("memory while exporting 1,000 logs", few, "MB"),
        Figure("memory while exporting 100,000 logs", many, "MB"),
    ]
    for name in PAGES:
        figures += [
            Figure(f"{name}, 95th percentile", large[name], "ms", at_most=100),
            Figure(f"{name}, against 100,000", large[name] / small[name], "×", at_most=2),
        ]
    return figures


def _milliseconds(site: Site) -> dict[str, float]:
    with httpx.Client(base_url=site.url, timeout=60, trust_env=False) as client:

        def visit(paths: list[str]) -> float:
            started = time.perf_counter()
            for path in paths:
                client.get(path).raise_for_status()
            return 1000 * (time.perf_counter() - started)

        for paths in [*PAGES.values()] * 5:  # templates compile on first use
            visit(paths)
        return {
            name: quantiles([visit(paths) for _ in range(REQUESTS)], n=20)[-1]
            for name, paths in PAGES.items()
        }


def _export_peak(site: Site, logs: int) -> float:
    """The most that the whole site holds while one client pages through that many."""
    peak, seen = 0.0, 0
    while seen < logs:
        query = {"after": seen, "limit": min(10_000, logs - seen)}
        with site.api.stream("GET", "logs/", params=query) as answer:
            for chunk in answer.raise_for_status().iter_bytes():
                before, seen = seen, seen + chunk.count(b"\n")
                if seen // 500 > before // 500:
                    peak = max(peak, megabytes(site))
    return peak
