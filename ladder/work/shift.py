"""A shift: one slot of a worker plays pairs until the queue is empty."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import connection

from bots.arena import Arena, SandboxFault
from ladder.matches import leases, queue
from ladder.matches.models import Pair
from ladder.work.play import play, store

RENEW_SECONDS = 3
GRACE_SECONDS = 2
PAUSE_AFTER_FAULT_SECONDS = 3

logger = logging.getLogger(__name__)


class Shift:
    def __init__(self, arena: Arena, stopping: Callable[[], bool] = lambda: False) -> None:
        self.arena = arena
        self.stopping = stopping
        self.pair: Pair | None = None
        self.over = threading.Event()

    def work(self, *, checks_only: bool = False) -> None:
        keeper = threading.Thread(target=self._keep_lease, name="lease")
        keeper.start()
        try:
            while not self.stopping() and (pair := leases.claim(checks_only=checks_only)):
                self._attempt(pair)
        finally:
            self.over.set()
            keeper.join()

    def _attempt(self, pair: Pair) -> None:
        self.pair, started = pair, time.monotonic()
        try:
            played = play(self.arena, pair)
            queue.charge(pair, time.monotonic() - started)
            store(pair, played)
        except DatabaseError:
            raise  # nothing can be reported, and the lease will run out
        except SandboxFault as fault:
            self._give_up(pair, str(fault))
        except Exception as error:
            logger.exception("pair=%s could not be played", pair.pk)
            self._give_up(pair, f"{type(error).__name__}: {error}")
        finally:
            self.pair = None

    def _give_up(self, pair: Pair, cause: str) -> None:
        if self.stopping():
            leases.hand_back(pair)
        elif leases.report_fault(pair, cause):
            # If it is this worker that is broken, others get the pair before it spends another try.
            until = time.monotonic() + PAUSE_AFTER_FAULT_SECONDS
            while time.monotonic() < until and not self.stopping():
                time.sleep(0.1)

    def _keep_lease(self) -> None:
        """Renew the lease of the pair in play, and cut it short if it is lost or we must stop."""
        stop_by = None
        renewed = time.monotonic()
        while not self.over.wait(0.5):
            now, pair = time.monotonic(), self.pair
            if self.stopping():
                stop_by = stop_by or now + GRACE_SECONDS
                if now > stop_by:
                    self.arena.abort()
            if pair and now > renewed + RENEW_SECONDS:
                renewed = now
                # A pair that has just been stored has no lease either, and needs no abort.
                if not self._renew(pair) and self.pair is pair:
                    self.arena.abort()
        connection.close()

    def _renew(self, pair: Pair) -> bool:
        try:
            return leases.renew(pair)
        except DatabaseError as error:
            # Play on: the database may be back before the lease runs out.
            logger.warning("pair=%s: its lease could not be renewed: %s", pair.pk, error)
            connection.close()
            return True
