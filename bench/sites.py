"""Real sites to measure, built with the tests' own scaffolding."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.support import servers
from tests.support.processes import family
from tests.support.site import Site

DATABASES = ("SQLite", "PostgreSQL")


@contextlib.contextmanager
def new_site(database: str, **variables: str) -> Iterator[Site]:
    """Migrated, and not yet running."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="escalera-bench-"))
        if database == "PostgreSQL":
            variables["DATABASE_URL"] = stack.enter_context(servers.Postgres(durable=True)).url
            variables["REDIS_URL"] = stack.enter_context(servers.Redis(folder)).url
        site = Site(folder, ESCALERA_API_REQUESTS_A_MINUTE="0", **variables)
        site.run("migrate")
        yield site


def megabytes(site: Site) -> float:
    """The proportional set size of all its processes."""
    total = 0
    for pid in family(site.process.pid):
        with contextlib.suppress(OSError, IndexError):
            total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def processor_seconds(site: Site) -> float:
    threads = [
        stat
        for pid in family(site.process.pid)
        for stat in Path(f"/proc/{pid}/task").glob("*/schedstat")
    ]
    return sum(int(stat.read_text().split()[0]) for stat in threads) / 1e9
