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
from ladder.work.play import play
from ladder.work.store import store

BOTS = 100
SECONDS = 0.012  # a quick bot's share of a match


def rates(cases: Sequence[tuple[int, int]], pairs: int) -> list[float]:
    """Matches a second, for each number of workers and size of batch. All have one pair's logs."""
    rival = house_version("vanguard", "random")
    queue.enqueue(Kind.LADDER, [queue.NewPair([rival, house_version("vanguard", "greedy")])])
    with Arena() as arena:
        legs = [_quick(played) for played in play(arena, leases.claim()[0])]
    field = [_version(number, rival.sha256) for number in range(BOTS)]
    return [_rate(workers, _claimed(field, pairs, batch), legs) for workers, batch in cases]


def _quick(played: Played) -> Played:
    first, second = (replace(report, seconds=SECONDS) for report in played.reports)
    return replace(played, reports=(first, second))


def _version(number: int, sha256: str) -> Version:
    owner = User.objects.create(username=f"owner{number}")
    bot = Bot.objects.create(owner=owner, game="vanguard", name="bot")
    return bot.versions.create(number=1, sha256=sha256, status="active", seconds=SECONDS)


def _claimed(field: list[Version], pairs: int, batch: int) -> list[list[Pair]]:
    rng = random.Random(pairs)
    drawn = (rng.sample(field, 2) for _ in range(pairs))
    queue.enqueue(Kind.LADDER, [queue.NewPair([first, second]) for first, second in drawn])
    return list(iter(lambda: leases.claim(most=batch), []))


def _rate(workers: int, batches: list[list[Pair]], legs: list[Played]) -> float:
    connection.close()
    context = multiprocessing.get_context("fork")
    shares = [batches[start::workers] for start in range(workers)]
    processes = [context.Process(target=_store_all, args=(share, legs)) for share in shares]
    started = time.perf_counter()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    seconds = time.perf_counter() - started
    ids = [pair.pk for batch in batches for pair in batch]
    return 2 * Pair.objects.filter(pk__in=ids, status=Status.FINISHED).count() / seconds


def _store_all(batches: list[list[Pair]], legs: list[Played]) -> None:
    for batch in batches:
        store([(pair, legs) for pair in batch])
