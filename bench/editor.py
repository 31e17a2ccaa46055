"""From Run to the replay, for a class that shares one address, while the ladder plays.

Each student is a program that asks what the page would, at the same pace: it saves, runs, polls and
fetches the replay. Drawing that is left out, as 30 browsers would not share the site's cores.
"""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import median, quantiles
from typing import Any
from uuid import uuid4

import httpx

from bench.figure import Figure
from bench.sites import new_site
from bots.house import starter_source
from tests.support.site import PASSWORD

STUDENTS, EVERY_SECONDS, PRESSES = 30, 20, 3
LOOPING = 3
GAME = "vanguard"
LOOPS = "def act(turn):\n    while True:\n        print('again')\n"
PREPARE = """
users = [User.objects.create_user(f"student{{n}}", password={password!r}) for n in range({count})]
greedy = Version.objects.get(bot__game={game!r}, bot__name="greedy")
print(json.dumps([[user.pk for user in users], greedy.pk]))
"""


def measure(students: int = STUDENTS, presses: int = PRESSES) -> Iterator[Figure]:
    """A ladder that never rests, with a slot for each of two cores."""
    with new_site("SQLite", ESCALERA_REST_INTERVAL="0") as site, ExitStack() as stack:
        ids, greedy = site.python(PREPARE.format(password=PASSWORD, count=students, game=GAME))
        stack.enter_context(site.up(workers=2))
        clients = [stack.enter_context(site.signed_in(f"student{n}")) for n in range(students)]
        for looping in (0, LOOPING):
            study = partial(_study, opponent=greedy, presses=presses, looping=looping)
            with ThreadPoolExecutor(students) as threads:
                waits = list(threads.map(study, range(students), ids, clients))
            times = [seconds for each in waits[looping:] for seconds in each]
            name = f"{students} students, from Run to the replay"
            name += f", beside {looping} whose bots loop" if looping else ""
            yield Figure(f"{name}, median", median(times), "s", at_most=1.5)
            slowest = quantiles(times, n=20, method="inclusive")[-1]
            yield Figure(f"{name}, 95th percentile", slowest, "s", at_most=5)


def call(client: httpx.Client, user: int, game: str, route: str, source: str, **more: Any) -> Any:
    """As the editor's page does."""
    work = {"game": game, "name": "", "owner": "", "base": None, "sources": {"bot.py": source}}
    body, headers = (
        {"user": user, "work": work, **more},
        {"X-CSRFToken": client.cookies["csrftoken"]},
    )
    return client.post(route, json=body, headers=headers).raise_for_status().json()


def _study(
    number: int, user: int, client: httpx.Client, *, opponent: int, presses: int, looping: int
) -> list[float]:
    post = partial(call, client, user, GAME)
    first = time.monotonic() + random.Random(number).uniform(0, EVERY_SECONDS)
    tab, times = uuid4().hex, []
    for press in range(presses):
        source = f"{LOOPS if number < looping else starter_source(GAME)}# {uuid4()}\n"
        time.sleep(max(0, first + press * EVERY_SECONDS - time.monotonic()))
        pressed, wait = time.monotonic(), 0.1
        post("/editor/save/", source, tab=tab, edits=press + 1, draft=None, revision=0)
        trial = post("/editor/run/", source, kind="match", opponent=opponent)["url"]
        while True:
            time.sleep(wait)
            if client.get(trial).raise_for_status().json()["finished"]:
                break
            wait = min(wait * 1.15, 1)
        client.get(f"{trial}replay/").raise_for_status()
        times.append(time.monotonic() - pressed)
    return times
