"""The scheduler: a loop of quick chores, which also sends every message to the workers.

Every chore is safe to repeat, and to run in two schedulers at once.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Count, Sum

from ladder.accounts import attempts
from ladder.assignments import marking
from ladder.celery import app
from ladder.challenges import services as challenges
from ladder.core.tasks import ANALYSIS, CHECKS, MATCHES, UPKEEP
from ladder.matches import leases, queue, retention
from ladder.matches.models import Heartbeat, Kind, Pair, Status
from ladder.ratings import services as ratings
from ladder.submissions import benching, checks
from ladder.tables import upkeep as tables
from ladder.tournaments import services as tournaments
from ladder.work import broker, heartbeats, housekeeping
from ladder.work.tasks import play

TICK_SECONDS = 0.5
# With nothing to play, the chores skip this many ticks, which is what keeps an idle site idle.
DOZE_TICKS = 7
# Far more quick pairs than a slot plays in a tick, so that it never runs dry between two.
PAIRS_A_SLOT = 40

logger = logging.getLogger(__name__)


@dataclass
class Chore:
    do: Callable[[], object]
    every: float = 0
    due: float = 0

    def run_if_due(self) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + self.every
        try:
            self.do()
        except DatabaseError as error:
            logger.warning("Upkeep waits, as the database failed: %s", error)
            connection.close()
        except Exception:
            # One broken chore must not stop the others, such as the sweeper.
            logger.exception("Upkeep failed in %s", self.do.__name__)


def run() -> None:
    """Until SIGTERM."""
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    chores = [
        Chore(heartbeats.scheduler_beat, every=heartbeats.EVERY_SECONDS),
        Chore(leases.sweep, every=2),
        Chore(challenges.advance_all),
        Chore(tournaments.advance_all),
        Chore(marking.advance_all),
        Chore(marking.practise_all, every=3),
        Chore(send_due_tasks),
        Chore(feed_workers),
        Chore(checks.give_up_on_lost_checks, every=5),
        Chore(benching.return_house_bots, every=600),
        Chore(retention.remove_expired, every=30),
        Chore(tables.close_idle, every=tables.IDLE_CHECK_SECONDS),
        Chore(tables.remove_expired, every=600),
        Chore(attempts.forget_old, every=60),
        Chore(housekeeping.clear_counts, every=60),
        Chore(housekeeping.clear_sessions, every=3600),
    ]
    while not stop.is_set():
        # Asked before the chores, so that the last results are always followed by a full round.
        started, was_idle = time.monotonic(), _is_idle(UPKEEP, ANALYSIS)
        for chore in chores:
            chore.run_if_due()
        stop.wait(TICK_SECONDS - (time.monotonic() - started))
        for _ in range(DOZE_TICKS if was_idle else 0):
            if not _is_idle(ANALYSIS) or stop.wait(TICK_SECONDS):
                break


def _is_idle(*queues: str) -> bool:
    """Whether no pair is waiting or in play, and no task of those queues is due."""
    try:
        has_pairs = Pair.with_secret.open().exists() and queue.playable().open().exists()
        return not (has_pairs or any(map(_due_tasks, queues)))
    except Exception:  # noqa: BLE001
        connection.close()
        return True  # the chores will report it, and at a gentler pace


def send_due_tasks() -> None:
    for name in (UPKEEP, ANALYSIS):
        if due := _due_tasks(name):
            broker.wake(name, [task.s() for task in due])


def _due_tasks(sent_to: str) -> list[Any]:
    declared = (task for task in app.tasks.values() if getattr(task, "sent_to", None) == sent_to)
    return [task for task in declared if task.is_due()]


def feed_workers() -> None:
    """Top the queue up with ladder pairs, and wake as many idle slots as have work."""
    able = Heartbeat.objects.workers().filter(slots__gt=0)
    fleet = able.aggregate(workers=Count("name"), slots=Sum("slots", default=0))
    if not fleet["slots"]:
        return
    waiting = queue.playable().open().values_list("status", "kind").annotate(Count("id"))
    on_ladder = sum(pairs for _, kind, pairs in waiting if kind == Kind.LADDER)
    queued = {kind: pairs for status, kind, pairs in waiting if status == Status.QUEUED}
    added = ratings.top_up(max(0, PAIRS_A_SLOT * fleet["slots"] - on_ladder))

    if Kind.CHECK in queued:
        broker.wake(CHECKS, [play.s(checks_only=True)] * fleet["workers"])
    if pairs := sum(queued.values()) + added:
        broker.wake(MATCHES, [play.s()] * min(pairs, fleet["slots"]))
