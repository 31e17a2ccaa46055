"""A course on a real site: the import, everyone's upload in the last minute, and the marking.

`STUDENTS=20 python -m bench course` tries it at a small size.
"""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import cycle
from statistics import quantiles

import httpx

from bench.figure import Figure
from bench.sites import new_site
from tests.support import scripts
from tests.support.processes import wait_for
from tests.support.site import Site

STUDENTS = int(os.environ.get("STUDENTS", "300"))
# A minute for 300. The last upload is sent a moment before the deadline.
RUSH_SECONDS, SPARE_SECONDS = STUDENTS / 5, 0.5
SEEDS = 3
LADDER_PAIRS = 2 * STUDENTS
ASSIGNMENT = "/assignments/1/"
BOT = "import random\nN = {}\ndef act(turn):\n    return random.choice(turn.actions)\n"

TOKENS = """
from ladder.accounts import tokens
print(json.dumps([tokens.issue(user=member.user) for member in Member.objects.listed()]))
"""
OPPONENT = """
from ladder.roster.house import house_version
print(house_version("vanguard", "random").pk)
"""
MARKING_RATE = """
times = sorted(Result.with_marking.values_list("finished", flat=True))
print(len(times) / (times[-1] - times[0]).total_seconds())
"""
# The same bots and opponent, as pairs of the ladder.
QUEUE_LADDER = f"""
from ladder.matches.queue import NewPair, enqueue
from ladder.roster.house import house_version
rival, bots = house_version("vanguard", "random"), Version.objects.filter(bot__name="bot")
new_pairs = [NewPair([bot, rival]) for bot in bots.select_related("bot") for _ in range({SEEDS})]
enqueue("ladder", new_pairs[:{LADDER_PAIRS}])
"""
LADDER_RATE = """
times = sorted(Match.objects.finished().filter(leg=0).values_list("finished", flat=True))
print(len(times) / (times[-1] - times[0]).total_seconds())
"""


def measure() -> list[Figure]:
    with new_site("SQLite") as site:
        site.python(scripts.PAUSE)
        with site.up(2), site.client(site.add_user("teacher", staff=True)) as staff:
            figures = [_import(staff), *_rush(site, staff), *_mark(site, staff), _compare(staff)]
    return [figure.of(f"a course of {STUDENTS}") for figure in figures]


def _import(staff: httpx.Client) -> Figure:
    lines = (f"s{n},{n:07},Student {n},s{n}@example.org,{n % 4}\n" for n in range(STUDENTS))
    file = "class.csv", "username,student_id,name,email,section\n" + "".join(lines)
    answer = staff.post("members/import/", files={"file": file}).raise_for_status()
    return Figure("the import", answer.elapsed.total_seconds(), "s", at_most=5)


def _rush(site: Site, staff: httpx.Client) -> list[Figure]:
    tokens, opponent = site.python(TOKENS), site.python(OPPONENT)
    start = datetime.now(UTC) + timedelta(seconds=2)
    deadline = start + timedelta(seconds=RUSH_SECONDS + SPARE_SECONDS)
    terms = {"name": "One", "game": "vanguard", "deadline": deadline.isoformat(), "pairs": SEEDS}
    staff.post("assignments/", json=terms | {"hidden_opponents": [opponent]}).raise_for_status()

    def upload(n: int) -> httpx.Response:
        # They come ever faster, as people do.
        when = start + timedelta(seconds=RUSH_SECONDS * ((n + 1) / STUDENTS) ** 0.5)
        time.sleep(max((when - datetime.now(UTC)).total_seconds(), 0))
        return staff.post(
            "versions/",
            data={"game": "vanguard", "name": "bot"},
            files={"file": ("bot.py", BOT.format(n))},
            headers={"Authorization": f"Bearer {tokens[n]}"},
        )

    with ThreadPoolExecutor(STUDENTS) as threads:
        answers = list(threads.map(upload, range(STUDENTS)))
    return [
        Figure("uploads refused", sum(each.is_error for each in answers), "", at_most=0),
        Figure("slowest upload", max(each.elapsed.total_seconds() for each in answers), "s"),
    ]


def _mark(site: Site, staff: httpx.Client) -> list[Figure]:
    def is_marked() -> bool:
        return bool(staff.get("assignments/1/").json()["status"] == "marked")

    def ladder_is_done() -> bool:
        return not staff.get("matches/?status=queued&limit=1").json()["results"]

    with site.signed_in("teacher") as browser:
        pages = _read_until(browser, is_marked)
        rows = staff.get("assignments/1/marks/").json()["results"]
        site.python(QUEUE_LADDER)
        _read_until(browser, ladder_is_done)
    rate, ladder_rate = site.python(MARKING_RATE), site.python(LADDER_RATE)
    return [
        Figure("late or unmarked", sum(row["mark"] is None for row in rows), "", at_most=0),
        Figure("marking", rate, "pairs/s"),
        Figure("marking, against the ladder's rate", rate / ladder_rate, "times", at_least=0.85),
        Figure("pages meanwhile, 95th percentile", quantiles(pages, n=20)[-1], "s", at_most=1),
    ]


def _compare(staff: httpx.Client) -> Figure:
    started = time.monotonic()
    wait_for(lambda: staff.get("assignments/1/similar/").is_success, "the comparison", seconds=120)
    return Figure("similarity", time.monotonic() - started, "s", at_most=60)


def _read_until(browser: httpx.Client, is_over: Callable[[], bool]) -> list[float]:
    """How long each page took."""
    paths, seconds = cycle(["/", ASSIGNMENT, "/games/vanguard/", f"{ASSIGNMENT}class/"]), []

    def read() -> bool:
        time.sleep(0.4)
        seconds.append(browser.get(next(paths)).raise_for_status().elapsed.total_seconds())
        return is_over() and len(seconds) > 1

    wait_for(read, "the pairs to be played", seconds=600)
    return seconds
