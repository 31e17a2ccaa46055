"""Matches a second as workers join a ladder, and what each match costs PostgreSQL.

The bots sleep, so that a small machine can hold many slots. All else is as on a public site.
The command also draws docs/images/scaling.svg.
"""

import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import psycopg

from bench.field import fill_with_copies
from bench.figure import Figure
from bench.scaling_plot import plot
from tests.support import servers
from tests.support.processes import family, send, wait_for
from tests.support.site import Site

# The slots of the workers that join at each step, which makes 1, 4, 16 and 32.
STEPS = ((1,), (3,), (12,), (8, 8))
BOTS = 40
SLEEP_SECONDS = 1.5
PAIR_SECONDS = 4 * SLEEP_SECONDS  # two bots in each of two matches
WARMING_SECONDS = 10
WINDOW_SECONDS = 24
PICTURE = Path(__file__).parents[1] / "docs/images/scaling.svg"

SLEEPER = f"""
import random, time
slept = False

def act(turn):
    global slept
    if not slept:
        time.sleep({SLEEP_SECONDS})
        slept = True
    return random.choice(turn.actions)
"""

STORED = "SELECT max(sequence) FROM matches_match"
BUSY = "SELECT count(DISTINCT lease) FROM matches_pair WHERE status = 'running'"

Database = psycopg.Connection[Any]


class Totals(NamedTuple):
    """Each only grows."""

    now: float
    matches: float
    statements: float
    rows_read: float
    rows_written: float
    journal_bytes: float
    database_seconds: float
    site_seconds: float


class Step(NamedTuple):
    rate: float
    busy_slots: float
    used: Totals
    connections: float


def measure() -> Iterator[Figure]:
    rates: dict[int, float] = {}
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="escalera-bench-"))
        postgres = stack.enter_context(servers.Postgres(durable=True))
        redis = stack.enter_context(servers.Redis(folder))
        database = stack.enter_context(_counting_statements(postgres))
        site = Site(folder, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
        site.env |= {"ESCALERA_GAMES": "vanguard", "ESCALERA_REST_INTERVAL": "0"}
        site.run("migrate")
        fill_with_copies(site, SLEEPER, BOTS)
        postmaster = int(Path(postgres.folder, "data/postmaster.pid").read_text().split()[0])
        parts = [redis.process.pid, stack.enter_context(site.running("scheduler")).pid]
        slots = 0
        for joining in STEPS:
            for each in joining:
                parts.append(stack.enter_context(site.running("worker", "--workers", each)).pid)
            slots += sum(joining)
            step = _step(database, slots, postmaster, parts)
            rates[slots] = step.rate
            yield from (figure.of(f"{slots} at once") for figure in _speed(step, slots, rates[1]))
        yield from (figure.of(f"{slots} at once") for figure in _costs(step))
        spoiled = "SELECT last_fault, count(*) FROM matches_pair WHERE faults > 0 GROUP BY 1"
        for cause, pairs in database.execute(spoiled):
            yield Figure(f"played again: {cause}", pairs, "pairs", at_most=0)
        forfeits = _number(database, "SELECT count(*) FROM matches_seat WHERE forfeit <> ''")
        yield Figure("forfeits", forfeits, "", at_most=0)
        send(parts[1:], signal.SIGTERM)  # all at once, as each takes some seconds
    PICTURE.write_text(plot(rates), encoding="utf-8")


def _speed(step: Step, slots: int, rate_of_one: float) -> list[Figure]:
    linear, used = 100 * step.rate / (slots * rate_of_one), step.used
    return [
        Figure("stored", step.rate, "matches/s"),
        *([Figure("of linear", linear, "%", at_least=90)] if slots > 1 else []),
        Figure("slots that had a pair", 100 * step.busy_slots / slots, "% of the time"),
        Figure("processor time", (used.site_seconds + used.database_seconds) / used.now, "cores"),
    ]


def _costs(step: Step) -> list[Figure]:
    """With the share of the scheduler, the fits and the idle lanes."""
    each = Totals(*(total / step.used.matches for total in step.used))
    return [
        Figure("statements", each.statements, "a match"),
        Figure("rows read", each.rows_read, "a match"),
        Figure("rows written", each.rows_written, "a match"),
        Figure("write-ahead log", each.journal_bytes / 1024, "KB a match"),
        Figure("the database's processor time", 1000 * each.database_seconds, "ms a match"),
        Figure("all other processor time", 1000 * each.site_seconds, "ms a match"),
        Figure("connections", step.connections, ""),
    ]


def _counting_statements(postgres: servers.Postgres) -> Database:
    with psycopg.connect(postgres.url, autocommit=True) as database:
        database.execute("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        database.execute("ALTER SYSTEM SET max_connections = 300")  # as deploy/compose.yaml has it
        database.execute("CREATE EXTENSION pg_stat_statements")
    postgres.stop()
    postgres.start()
    return psycopg.connect(postgres.url, autocommit=True)


def _step(database: Database, slots: int, postmaster: int, parts: list[int]) -> Step:
    offered = "SELECT sum(slots) FROM matches_heartbeat"
    wait_for(lambda: _number(database, offered) == slots, "the workers")
    wait_for(lambda: _number(database, STORED), "the first match")
    time.sleep(WARMING_SECONDS)
    before = _totals(database, postmaster, parts)
    busy = []
    for _ in range(WINDOW_SECONDS):
        time.sleep(1)
        busy.append(_number(database, BUSY))
    after = _totals(database, postmaster, parts)
    clients = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
    used = Totals(*(late - early for late, early in zip(after, before, strict=True)))
    if not (rate := _rate(database, before.now, after.now)):
        raise SystemExit(f"No match ended in {WINDOW_SECONDS} s. Is the machine busy?")
    return Step(rate, fmean(busy), used, _number(database, clients))


def _rate(database: Database, start: float, end: float) -> float:
    """Slots that began together finish together, so a plain count would depend on where it ends.

    This is the mean count of all the windows that are one pair shorter than the whole.
    """
    rows = database.execute("SELECT extract(epoch FROM finished)::float FROM matches_match")
    ends = [at for (at,) in rows if at and start < at < end]
    count: float = sum(min(at - start, end - at, PAIR_SECONDS) / PAIR_SECONDS for at in ends)
    return count / (end - start - PAIR_SECONDS)


def _totals(database: Database, postmaster: int, parts: list[int]) -> Totals:
    queries = (
        "SELECT extract(epoch FROM now())",
        STORED,
        "SELECT sum(calls) FROM pg_stat_statements",
        "SELECT sum(rows) FROM pg_stat_statements WHERE query LIKE 'SELECT%'",
        "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables",
        "SELECT pg_current_wal_lsn() - '0/0'",
    )
    counts = [_number(database, query) for query in queries]
    return Totals._make([*counts, _seconds(postmaster), sum(map(_seconds, parts))])


def _number(database: Database, query: str) -> float:
    [(number,)] = database.execute(query).fetchall()
    return float(number or 0)


def _seconds(root: int) -> float:
    """The processor time of a process and its descendants, with those that have ended."""
    ticks = 0
    for pid in family(root):
        with suppress(OSError):
            facts = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, facts[11:15]))  # utime, stime, cutime and cstime
    return ticks / 100
