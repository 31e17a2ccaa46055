"""The lane: a process of its own that plays the bots' seats, apart from the ladder's workers.

It looks at the database itself, since a broker's delay would be felt at a table. A lease says
which lane keeps a bot's process. It only saves work: `services.record` is what keeps two lanes
from playing one step.
"""

import logging
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F, Q
from django.db.models.functions import Now

from bots.arena import Arena, SandboxFault
from engine.registry import find_game
from ladder.core.errors import Refused
from ladder.core.polling import Poll
from ladder.tables import services
from ladder.tables.models import Seat, SeatQuerySet, Status, Table
from ladder.tables.sitting import Sitting

BUSY_TICK_SECONDS = 0.025
IDLE_TICK_SECONDS = 0.5
LEASE = timedelta(seconds=9)
RENEW_SECONDS = 3
AWAKE = timedelta(minutes=10)  # how long a bot's process waits for a person's move
THINKERS = 6
SLOW_THINKERS = 3  # so that slow bots keep no quick one waiting
SHARED_MB = 40  # of a bot's memory, this much is Python and numpy, which all bots share
ATTEMPTS = 5
RETRY_SECONDS = 0.5

_PLAYING = Poll.for_any(Table.objects.filter(status=Status.PLAYING))

logger = logging.getLogger(__name__)


def run() -> None:
    """Until SIGTERM."""
    lane = Lane()
    signal.signal(signal.SIGTERM, lambda *_: lane.stop())
    lane.run()


class Lane:
    def __init__(self) -> None:
        self._lease = uuid4()
        self._seats = _open_to(self._lease)
        self._arena = Arena(kind=settings.SANDBOX, thrifty=True)
        self._threads = ThreadPoolExecutor(THINKERS, thread_name_prefix="table")
        self._sittings: dict[int, Sitting] = {}
        self._thinking: dict[int, Future[None]] = {}
        self._served: dict[object, float] = {}  # when each party's bots last began to think
        self._wake = threading.Event()
        self._stopping = False
        self._renewed = 0.0

    def run(self) -> None:
        try:
            while not self._stopping:
                self._wake.clear()
                try:
                    self._tick()
                except DatabaseError as error:
                    logger.warning("The tables wait, as the database failed: %s", error)
                    connection.close()
                    time.sleep(RETRY_SECONDS)
                self._wake.wait(BUSY_TICK_SECONDS if self._sittings else IDLE_TICK_SECONDS)
        finally:
            self._leave()

    def stop(self) -> None:
        self._stopping = True

    def _tick(self) -> None:
        self._thinking = {seat: job for seat, job in self._thinking.items() if not job.done()}
        wanted = self._wanted() if _PLAYING.rows() else {}
        for seat in self._sittings.keys() - wanted.keys():
            self._sittings[seat].dismissed.set()
        for seat, sitting in list(self._sittings.items()):
            if sitting.dismissed.is_set() and seat not in self._thinking:
                self._sittings.pop(seat).close()
                self._held().filter(pk=seat).update(lease=None)
        ready = [
            seat
            for seat, to_act in wanted.items()
            # A bot is loaded as soon as it has a table, while the person looks at the board.
            if seat not in self._thinking
            and (to_act if seat in self._sittings else self._claim(seat))
        ]
        self._take_turns(ready)
        if self._sittings:
            self._renew_leases_and_free_memory()

    def _wanted(self) -> dict[int, bool]:
        """The seats to keep, longest waiting first, and whether each is to act."""
        return {
            seat: number == actor
            for seat, number, is_ours, actor, game, rules in self._seats.rows()
            # A sitting whose lease was lost is out of date, and is dropped before a new claim.
            if (is_ours or seat not in self._sittings) and find_game(game, rules)
        }

    def _claim(self, seat: int) -> bool:
        free = Seat.objects.filter(Q(lease=self._lease) | _unleased(), pk=seat)
        if not free.update(lease=self._lease, lease_expires=Now() + LEASE):
            return False
        claimed = Seat.objects.select_related("version__bot", "table").filter(pk=seat).first()
        if claimed and claimed.version:
            self._sittings[seat] = Sitting(self._arena, claimed, claimed.version)
        return seat in self._sittings

    def _take_turns(self, ready: list[int]) -> None:
        """The party that was served longest ago goes first, however many tables each has."""
        sittings = self._sittings
        self._served = {each.party: self._served.get(each.party, 0) for each in sittings.values()}
        for seat in sorted(ready, key=lambda seat: self._served[sittings[seat].party]):
            if self._has_room_for(sittings[seat]):
                self._served[sittings[seat].party] = time.monotonic()
                self._thinking[seat] = self._threads.submit(self._think, sittings[seat])
                self._thinking[seat].add_done_callback(lambda _: self._wake.set())

    def _has_room_for(self, sitting: Sitting) -> bool:
        """A party has one slow and one quick bot thinking at most, since either may hang."""
        thinking = [self._sittings[seat] for seat in self._thinking]
        alike = [each.party for each in thinking if each.slow == sitting.slow]
        most_alike = SLOW_THINKERS if sitting.slow else THINKERS
        return len(thinking) < THINKERS and len(alike) < most_alike and sitting.party not in alike

    def _think(self, sitting: Sitting) -> None:
        table = sitting.seat.table_id
        try:
            sitting.play()
            return
        except Refused as refusal:
            services.close(Table.objects.filter(pk=table), because=refusal.message)
        except DatabaseError as error:
            logger.warning("table=%s waits, as the database failed: %s", table, error)
            connection.close()
        except SandboxFault as fault:
            if self._stopping or sitting.dismissed.is_set():
                return
            logger.warning("table=%s could not be played: %s", table, fault)
            _count_fault(sitting.seat)
        except Exception:
            logger.exception("table=%s could not be played", table)
            _count_fault(sitting.seat)
        time.sleep(RETRY_SECONDS)

    def _renew_leases_and_free_memory(self) -> None:
        """The largest sleeping bots are ended while those hold too much memory between them."""
        if time.monotonic() - self._renewed < RENEW_SECONDS:
            return
        self._renewed = time.monotonic()
        self._held().filter(pk__in=self._sittings).update(lease_expires=Now() + LEASE)
        asleep = (each for seat, each in self._sittings.items() if seat not in self._thinking)
        sizes = {each: max(0, each.bot.resident_mb - SHARED_MB) for each in asleep if each.bot}
        while sum(sizes.values()) > 2 * settings.MATCH_LIMITS.memory_mb:
            largest = max(sizes, key=lambda each: sizes[each])
            largest.close()
            del sizes[largest]

    def _held(self) -> SeatQuerySet:
        return Seat.objects.filter(lease=self._lease)

    def _leave(self) -> None:
        self._stopping = True
        self._arena.abort()
        self._threads.shutdown(cancel_futures=True)
        for sitting in self._sittings.values():
            sitting.close()
        self._arena.close()
        with suppress(DatabaseError):  # then the leases run out by themselves
            self._held().filter(pk__in=self._sittings).update(lease=None)


def _open_to(lease: UUID) -> Poll:
    """The seats of bots that are to act or should be awake, and that no other lane holds."""
    return Poll(
        Seat.objects.filter(version__isnull=False, table__status=Status.PLAYING)
        .filter(Q(table__actor=F("number")) | Q(table__changed__gt=Now() - AWAKE))
        .filter(Q(lease=lease) | _unleased())
        .order_by("table__changed")
        .annotate(is_ours=Q(lease=lease))
        .values_list("pk", "number", "is_ours", "table__actor", "table__game", "table__rules")
    )


def _unleased() -> Q:
    # An expiry that is too far ahead was written before the clock stepped back.
    return Q(lease=None) | Q(lease_expires__lt=Now()) | Q(lease_expires__gt=Now() + 2 * LEASE)


def _count_fault(seat: Seat) -> None:
    Seat.objects.filter(pk=seat.pk).update(faults=F("faults") + 1)
    spoiled = Table.objects.filter(seats=seat, seats__faults__gte=ATTEMPTS)
    services.close(spoiled, because="The table closed, as the site could not run its bot.")
