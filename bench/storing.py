"""How many matches a second the database takes from workers whose results are ready."""

from bench.figure import Figure
from bench.sites import DATABASES, new_site

# Workers, and the pairs in a batch. Slow pairs are stored one at a time.
CASES = ((1, 10), (2, 10), (8, 10), (8, 1))
PAIRS = 2000


def measure() -> list[Figure]:
    figures = []
    for database in DATABASES:
        with new_site(database) as site:
            code = f"from bench.storing_loops import rates\nprint(rates({CASES}, {PAIRS}))"
            for (workers, batch), rate in zip(CASES, site.python(code), strict=True):
                name = (
                    f"{database}: ready matches stored by {workers} workers, {batch} pairs at once"
                )
                at_least = 1000 if (database, workers, batch) == ("PostgreSQL", 8, 10) else None
                figures.append(Figure(name, rate, "a second", at_least=at_least))
    return figures
