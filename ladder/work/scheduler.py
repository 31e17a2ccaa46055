"""The scheduler: all upkeep, in a process of its own so that it never waits behind a match.

Every chore is safe to repeat, and to run in two schedulers at once.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Count, Sum

from ladder.challenges import services as challenges
from ladder.matches import leases, retention
from ladder.matches.models import Heartbeat, Pair, Status
from ladder.ratings import services as ratings
from ladder.submissions import checks
from ladder.tables import upkeep as tables
from ladder.tournaments import services as tournaments
from ladder.work import celery, heartbeats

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
        Chore(ratings.refit),
        Chore(feed_workers),
        Chore(checks.give_up_on_lost_checks, every=5),
        Chore(retention.remove_expired, every=30),
        Chore(tables.close_idle, every=30),
        Chore(tables.remove_expired, every=600),
    ]
    if not settings.REDIS_URL:
        chores.append(Chore(celery.prune_embedded_broker, every=60))
    while not stop.is_set():
        # Asked before the chores, so that the last results are always followed by a full round.
        started, was_idle = time.monotonic(), _is_idle()
        for chore in chores:
            chore.run_if_due()
        stop.wait(TICK_SECONDS - (time.monotonic() - started))
        for _ in range(DOZE_TICKS if was_idle else 0):
            if not _is_idle() or stop.wait(TICK_SECONDS):
                break
    heartbeats.sign_off()


def _is_idle() -> bool:
    try:
        return not Pair.objects.open().exists()
    except DatabaseError:
        connection.close()
        return True  # the chores will report it, and at a gentler pace


def feed_workers() -> None:
    """Top the queue up with ladder pairs, and wake as many idle slots as have work."""
    able = Heartbeat.objects.workers().filter(slots__gt=0)
    fleet = able.aggregate(workers=Count("name"), slots=Sum("slots", default=0))
    if not fleet["slots"]:
        return
    waiting = Pair.objects.open().values_list("status", "flow", "lane").annotate(Count("id"))
    on_ladder = sum(pairs for _, flow, _, pairs in waiting if flow == "ladder")
    queued = sum(pairs for status, _, _, pairs in waiting if status == Status.QUEUED)
    queued += ratings.top_up(max(0, PAIRS_A_SLOT * fleet["slots"] - on_ladder))

    if any(status == Status.QUEUED and lane == Pair.Lane.CHECKS for status, _, lane, _ in waiting):
        celery.wake(celery.CHECKS, fleet["workers"])
    if queued:
        celery.wake(celery.MATCHES, min(queued, fleet["slots"]))
