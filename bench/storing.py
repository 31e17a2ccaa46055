"""How many matches a second the database takes from workers whose results are ready."""

from bench.figure import Figure
from bench.sites import DATABASES, new_site

WORKERS = (1, 2, 8)
PAIRS = 2000


def measure() -> list[Figure]:
    figures = []
    for database in DATABASES:
        with new_site(database) as site:
            code = f"from bench.storing_loops import rates\nprint(rates({WORKERS}, {PAIRS}))"
            for workers, rate in zip(WORKERS, site.python(code), strict=True):
                name = f"{database}: ready matches stored by {workers} workers"
                at_least = 1000 if (database, workers) == ("PostgreSQL", max(WORKERS)) else None
                figures.append(Figure(name, rate, "a second", at_least=at_least))
    return figures
