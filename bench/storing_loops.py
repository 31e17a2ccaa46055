"""The workers of the storing benchmark. They run inside a site, through `escalera manage shell`."""

import multiprocessing
import random
import time
from collections.abc import Sequence
from dataclasses import replace

from django.db import connection

from bots.arena import Arena, Played
from ladder.accounts.models import User
from ladder.matches import leases, queue
from ladder.matches.models import Kind, Pair, Status
from ladder.roster.house import house_version
from ladder.roster.models import Bot, Version
from ladder.work.play import play, store

BOTS = 100


def rates(workers: Sequence[int], pairs: int) -> list[float]:
    """Matches a second, for each number of workers. Every pair has the logs of one real pair."""
    greedy, rival = house_version("vanguard", "greedy"), house_version("vanguard", "random")
    queue.enqueue(Kind.LADDER, [queue.Meeting(greedy, rival)])
    with Arena() as arena:
        legs = play(arena, next(iter(leases.claim, None)))
    field = [_version(number, greedy.sha256) for number in range(BOTS)]
    return [_rate(count, claimed(field, pairs), legs) for count in workers]


def _version(number: int, sha256: str) -> Version:
    owner = User.objects.create(username=f"owner{number}")
    bot = Bot.objects.create(owner=owner, game="vanguard", name="bot")
    return Version.objects.create(bot=bot, number=1, sha256=sha256, status="active", seconds=0.02)


def claimed(field: list[Version], pairs: int) -> list[Pair]:
    rng = random.Random(pairs)
    drawn = (rng.sample(field, 2) for _ in range(pairs))
    queue.enqueue(Kind.LADDER, [queue.Meeting(first, second) for first, second in drawn])
    return list(iter(leases.claim, None))


def _rate(workers: int, pairs: list[Pair], legs: list[Played]) -> float:
    connection.close()
    context = multiprocessing.get_context("fork")
    shares = [pairs[start::workers] for start in range(workers)]
    processes = [context.Process(target=store_all, args=(share, legs)) for share in shares]
    started = time.perf_counter()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    seconds = time.perf_counter() - started
    stored = Pair.objects.filter(pk__in=[pair.pk for pair in pairs], status=Status.FINISHED)
    return 2 * stored.count() / seconds


def store_all(pairs: list[Pair], legs: list[Played]) -> None:
    quick = tuple(replace(report, seconds=0.02) for report in legs[0].reports)
    ready = [replace(played, reports=(quick[0], quick[1])) for played in legs]
    for pair in pairs:
        store(pair, ready)
