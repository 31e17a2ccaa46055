"""A real site with 10,000 active bots in one game: how late its leaderboard is."""

import time

import numpy as np

from bench.figure import Figure
from bench.simulated_ladder import long_history
from bench.simulated_shapes import large_field
from bench.sites import DATABASES, new_site
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.matchmaker import Competitor
from ladder.ratings.maths.scores import Field, fit_scores

BOTS = 10_000
SECONDS = 30
SLOTS = 2


def measure() -> list[Figure]:
    sites = [figure for database in DATABASES for figure in _measure(database)]
    return [_fit_time(1000), _fit_time(BOTS), *_four_seats(), *sites]


def _fit_time(active: int) -> Figure:
    results, is_active = long_history(versions=BOTS, active=active, seed=1)
    started = time.perf_counter()
    fit(results, is_active=is_active, pin=0)
    name = f"fit of {BOTS:,} versions, with intervals for {active:,} active ones"
    return Figure(name, time.perf_counter() - started, "s", at_most=5)


def _four_seats() -> list[Figure]:
    """Each bot has played 80 matches, and so met 60 others."""
    results, scores = large_field(BOTS, seats=4, seeds=20)
    everyone = np.ones(BOTS, dtype=np.bool_)
    field = Field([Competitor(bot, bot, 0.01) for bot in range(BOTS)], everyone, seats=4)
    started = time.perf_counter()
    fit(results, is_active=everyone, pin=0)
    between = time.perf_counter()
    fit_scores(scores, field)
    name = f"fit of {BOTS:,} active bots in a game of four"
    return [
        Figure(f"{name}, by place", between - started, "s", at_most=5),
        Figure(f"{name}, by score", time.perf_counter() - between, "s"),
    ]


def _measure(database: str) -> list[Figure]:
    with new_site(database, ESCALERA_GAMES="vanguard", ESCALERA_REST_INTERVAL="0") as site:
        site.python(f"from bench.large_ladder_loops import fill\nfill({BOTS})")
        with site.up(workers=SLOTS):
            found = site.python(
                f"from bench.large_ladder_loops import watch\nprint(json.dumps(watch({SECONDS})))"
            )
    figures = [
        Figure("from a result to the leaderboard, median", found["median"], "s", at_most=5),
        Figure("from a result to the leaderboard, longest", found["longest"], "s"),
        Figure("slots that had a pair", 100 * found["busy"] / SLOTS, "% of the time"),
        Figure("the queue was empty", 100 * found["empty"], "% of the time", at_most=0),
        Figure("stored and rated", found["matches"] / SECONDS, "matches/s"),
    ]
    return [figure.of(f"{database}, {BOTS:,} active bots") for figure in figures]
