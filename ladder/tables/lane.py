"""The table lane, which plays the bots' seats.

A lease says which lane keeps a table's bots. It only saves work: `playing.record` is what keeps
two lanes from playing one step.
"""

import logging
import time
from concurrent.futures import Future
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Now

from bots.arena import SandboxFault
from engine.registry import find_game
from ladder.core.lanes import RETRY_SECONDS, Lane
from ladder.core.leases import RENEW_SECONDS
from ladder.tables import playing
from ladder.tables.models import Seat, Status, Table, TableQuerySet
from ladder.tables.sitting import Sitting

BUSY_TICK_SECONDS = 0.025
IDLE_TICK_SECONDS = 0.5
AWAKE = timedelta(minutes=10)  # how long a bot's process waits for a person's move
THINKERS = 6
SLOW_THINKERS = 3  # so that slow bots keep no quick one waiting
MOST_ASLEEP = 100  # processes, each of which holds some of the lane's open files
ATTEMPTS = 5

# The tables whose bots are to act or should be awake, the longest waiting first.
_AWAKE = (
    Table.objects.filter(status=Status.PLAYING)
    .filter(Exists(Seat.objects.filter(table=OuterRef("pk"), version__isnull=False)))
    .filter(Q(waits_for_bot=True) | Q(changed__gt=Now() - AWAKE))
    .annotate(is_free=Exists(Table.objects.free().filter(pk=OuterRef("pk"))))
    .order_by("changed")
    .values_list("pk", "waits_for_bot", "is_free", "game", "rules")
)

logger = logging.getLogger(__name__)


class TableLane(Lane):
    def __init__(self) -> None:
        super().__init__("tables", threads=THINKERS)
        self._sittings: dict[str, Sitting] = {}
        self._thinking: dict[Sitting, Future[None]] = {}
        self._served: dict[object, float] = {}  # when each party's bots last began to think
        self._renewed = 0.0

    def _pause(self) -> float:
        return BUSY_TICK_SECONDS if self._sittings else IDLE_TICK_SECONDS

    def _tick(self) -> None:
        self._thinking = {each: job for each, job in self._thinking.items() if not job.done()}
        if self._sittings and time.monotonic() - self._renewed > RENEW_SECONDS:
            self._renew_leases()
            self._free_memory()
        awake, ready = list(_AWAKE.all()), []
        self._let_go(keeping={table for table, *_ in awake})
        for table, waits_for_bot, is_free, game, rules in awake:
            if sitting := self._sittings.get(table):
                if waits_for_bot and sitting not in self._thinking:
                    ready.append(sitting)
            # Bots are loaded as soon as they have a table, while the person looks at the board.
            elif is_free and find_game(game, rules) and (sitting := self._claim(table)):
                ready.append(sitting)
        self._take_turns(ready)

    def _claim(self, table_id: str) -> Sitting | None:
        row = Table.objects.with_seats().filter(pk=table_id)
        if (lease := row.take()) and (table := row.filter(lease=lease).first()):
            self._sittings[table_id] = Sitting(self._arena, table)
        return self._sittings.get(table_id)

    def _let_go(self, *, keeping: set[str]) -> None:
        for table, sitting in list(self._sittings.items()):
            if table not in keeping:
                sitting.dismissed.set()
            if sitting.dismissed.is_set() and sitting not in self._thinking:
                self._sittings.pop(table).close()
                _held(sitting).release()

    def _take_turns(self, ready: list[Sitting]) -> None:
        """The party that was served longest ago goes first, however many tables each has."""
        parties = {each.party for each in self._sittings.values()}
        self._served = {party: self._served.get(party, 0) for party in parties}
        for sitting in sorted(ready, key=lambda each: self._served[each.party]):
            if self._has_room_for(sitting):
                self._served[sitting.party] = time.monotonic()
                self._thinking[sitting] = self._start(partial(self._think, sitting))

    def _has_room_for(self, sitting: Sitting) -> bool:
        """A party has one slow and one quick bot thinking at most, since either may hang."""
        alike = [each.party for each in self._thinking if each.slow == sitting.slow]
        if sitting.party in alike or (sitting.slow and len(alike) >= SLOW_THINKERS):
            return False
        return len(self._thinking) < THINKERS

    def _think(self, sitting: Sitting) -> None:
        table = Table.objects.filter(pk=sitting.table_id)
        try:
            with playing.closing_if_unplayable(sitting.table_id):
                sitting.play()
                return
        except DatabaseError as error:
            logger.warning("table=%s waits, as the database failed: %s", sitting.table_id, error)
            connection.close()
        except SandboxFault as fault:
            if self._stopping or sitting.dismissed.is_set():
                return
            logger.warning("table=%s could not be played: %s", sitting.table_id, fault)
            _count_fault(table)
        except Exception:
            logger.exception("table=%s could not be played", sitting.table_id)
            _count_fault(table)
        time.sleep(RETRY_SECONDS)

    def _renew_leases(self) -> None:
        """Bots whose lease has gone to another lane have missed turns, and must go."""
        held = _held(*self._sittings.values())
        held.renew()
        for table in self._sittings.keys() - held.values_list("pk", flat=True):
            self._sittings[table].dismissed.set()
        self._renewed = time.monotonic()

    def _free_memory(self) -> None:
        """The largest tables' sleeping bots are ended while there are too many, or too large."""
        asleep = (each for each in self._sittings.values() if each not in self._thinking)
        sizes = {each: each.memory_mb for each in asleep}
        while (
            sum(sizes.values()) > 2 * settings.MATCH_LIMITS.memory_mb
            or sum(each.processes for each in sizes) > MOST_ASLEEP
        ):
            largest = max(sizes, key=lambda each: (sizes[each], each.processes))
            largest.close()
            del sizes[largest]

    def _leave(self) -> None:
        self._arena.abort()
        self._threads.shutdown(cancel_futures=True)
        for sitting in self._sittings.values():
            sitting.close()
        self._arena.close()
        with suppress(DatabaseError):  # then the leases run out by themselves
            _held(*self._sittings.values()).release()


def _held(*sittings: Sitting) -> TableQuerySet:
    tables = Table.objects.filter(pk__in=[each.table_id for each in sittings])
    return tables.filter(lease__in=[each.lease for each in sittings])


def _count_fault(table: TableQuerySet) -> None:
    table.update(faults=F("faults") + 1)
    spoiled = table.filter(faults__gte=ATTEMPTS)
    playing.close(spoiled, because="The table closed, as the site could not run its bot.")
