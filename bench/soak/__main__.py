"""`make soak`. It prints a table, and ends with status 1 if any row missed its target.

In the storm, any process may be killed. In the calm that follows, the work goes on and only the
servers crash, so that the site's processes live long enough to show a leak.
"""

import random
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import psycopg
import typer

from bench.figure import Figure
from bench.soak import memory
from bench.soak.fleet import Fleet
from bench.soak.ledger import Ledger
from bench.soak.people import Term
from tests.support import scripts
from tests.support.processes import wait_for

WEEK_MINUTES = 6
STORM = 0.6  # of the time
CRASH = re.compile(r"supervisor: The .* ended \((?!-9)")
OPEN_PAIRS = "SELECT 1 FROM matches_pair WHERE status IN ('queued', 'running')"
AUDIT = "from bench.soak.audit import report\nprint(json.dumps(report('ledger.json')))"


def main(minutes: Annotated[int, typer.Option(min=3)] = 60, seed: int = 1) -> None:
    """Run a term on a real site, kill its parts at random, and check that nothing is lost."""
    folder, ledger = Path(tempfile.mkdtemp(prefix="escalera-soak-")), Ledger()
    print(f"Its log, its samples of memory and a backup are kept in {folder}", file=sys.stderr)
    with ExitStack() as stack:
        fleet = Fleet(stack, folder)
        figures = _live(Term(stack, fleet, ledger, seed), minutes, random.Random(seed))
        ledger.complaints += [f"{name} ended by itself." for name in fleet.ended_by_themselves()]
        (folder / "ledger.json").write_bytes(msgspec.json.encode(ledger))
        fleet.disconnect_bots()
        fleet.site.python(scripts.PAUSE)
        with psycopg.connect(fleet.postgres.url, autocommit=True) as database:
            wait_for(lambda: not database.execute(OPEN_PAIRS).fetchone(), "the last pairs", 600)
        fleet.site.run("backup", "site.backup")
        report = fleet.site.python(AUDIT)

    counts = {f"kills: {kind}": count for kind, count in sorted(fleet.kills.items())}
    counts["parts that crashed unkilled, and started again"] = len(CRASH.findall(fleet.site.log()))
    counts |= {"uploads": len(ledger.uploads), "saves and runs": ledger.runs}
    counts |= {"assignments": len(ledger.assignments), "cups": len(ledger.cups)}
    counts |= {"changes of rules": ledger.rules - 1, **report["counts"]}
    problems = {"every answer was right, or said to try again": ledger.complaints}
    problems |= report["problems"]
    figures += [Figure(name, count, "") for name, count in counts.items()]
    figures += [Figure(name, len(lines), "faults", at_most=0) for name, lines in problems.items()]
    print("| what | measured | target |\n|---|---|---|", *figures, sep="\n")
    for lines in problems.values():
        for line in lines[:20]:
            print(line, file=sys.stderr)
    raise typer.Exit(any("MISSED" in figure.target for figure in figures))


def _live(term: Term, minutes: int, rng: random.Random) -> list[Figure]:
    start, weeks = time.monotonic(), max(2, minutes // WEEK_MINUTES)
    week_seconds = 60 * minutes / weeks
    calm, end = start + 60 * minutes * STORM, start + 60 * minutes

    def teach() -> None:
        for week in range(weeks):
            time.sleep(max(0, start + week * week_seconds - time.monotonic()))
            is_stormy = time.monotonic() + week_seconds <= calm
            term.teach(week, week_seconds, new_rules=is_stormy and week % 3 == 0)

    def play(role: Callable[[], None]) -> None:
        try:
            role()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            term.ledger.complaints.append(repr(error))

    def is_over() -> bool:
        return teacher.done() and time.monotonic() > end

    with ThreadPoolExecutor(len(term.students) + 2) as threads:
        teacher = threads.submit(play, teach)
        for student in term.students:
            threads.submit(play, partial(student.study, is_over))
        play(partial(term.fleet.kill_until, calm, rng, only_servers=False))
        threads.submit(play, partial(term.fleet.kill_until, end, rng, only_servers=True))
        figures = memory.watch(term.fleet, end)
    return [Figure("the term", (time.monotonic() - start) / 60, "minutes"), *figures]


typer.run(main)
