"""A game with 10,000 active bots: the work between a result and the leaderboard."""

from bench.figure import Figure
from bench.sites import DATABASES, new_site

BOTS = 10_000


def measure() -> list[Figure]:
    figures = []
    for database in DATABASES:
        with new_site(database) as site:
            code = f"from bench.large_ladder_loops import times\nprint(json.dumps(times({BOTS})))"
            for name, seconds in site.python(code).items():
                figures.append(Figure(f"{database}, {BOTS:,} active bots: {name}", seconds, "s"))
    return figures
