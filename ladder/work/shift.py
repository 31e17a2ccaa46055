"""A shift: one slot of a worker plays pairs until the queue is empty."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection

from bots.arena import Arena, Played, SandboxFault
from engine.faults import GameFault
from ladder.core.leases import RENEW_SECONDS
from ladder.faults import services as faults
from ladder.matches import leases, queue
from ladder.matches.models import Pair
from ladder.work.play import play
from ladder.work.store import store

GRACE_SECONDS = 2
PAUSE_AFTER_FAULT_SECONDS = 3

logger = logging.getLogger(__name__)


class Shift:
    def __init__(self, arena: Arena, stopping: Callable[[], bool] = lambda: False) -> None:
        self.arena = arena
        self.stopping = stopping
        self.batch: list[Pair] = []
        self.in_play: Pair | None = None
        self.over = threading.Event()

    def work(self, *, checks_only: bool = False) -> None:
        keeper = threading.Thread(target=self._keep_lease, name="lease")
        keeper.start()
        try:
            while not self.stopping() and (batch := leases.claim(checks_only=checks_only)):
                self.batch = batch
                self._attempt(batch)
                self.batch = []
        finally:
            self.over.set()
            keeper.join()

    def _attempt(self, batch: list[Pair]) -> None:
        """A batch ends early at a fault, or if it proves slow: other slots may be idle."""
        waiting, spoiled = deque(batch), dict[Pair, str]()
        played: list[tuple[Pair, list[Played]]] = []
        until = time.monotonic() + 2 * leases.BATCH_SECONDS
        while waiting and not spoiled and not self.stopping() and time.monotonic() < until:
            pair = waiting.popleft()
            with _noting_faults([pair], spoiled):
                try:
                    played.append((pair, self._play(pair)))
                except GameFault as fault:
                    faults.fail_pair(pair, fault)
        if waiting:
            leases.hand_back(waiting)
        if played:
            with _noting_faults([pair for pair, _ in played], spoiled):
                store(played)
        if spoiled:
            self._give_up(spoiled)

    def _play(self, pair: Pair) -> list[Played]:
        self.in_play, started = pair, time.monotonic()
        try:
            legs = play(self.arena, pair)
        finally:
            self.in_play = None
        queue.charge(pair, time.monotonic() - started)
        return legs

    def _give_up(self, spoiled: dict[Pair, str]) -> None:
        if self.stopping():
            leases.hand_back([*spoiled])
        elif sum(leases.report_fault(pair, cause) for pair, cause in spoiled.items()):
            # If it is this worker that is broken, others get the pair before it spends another try.
            until = time.monotonic() + PAUSE_AFTER_FAULT_SECONDS
            while time.monotonic() < until and not self.stopping():
                time.sleep(0.1)

    def _keep_lease(self) -> None:
        """Renew the lease, and cut the pair in play short if it is lost or we must stop."""
        stop_by = None
        renewed = time.monotonic()
        while not self.over.wait(0.5):
            now, pair = time.monotonic(), self.in_play
            if self.stopping():
                stop_by = stop_by or now + GRACE_SECONDS
                if now > stop_by:
                    self.arena.abort()
            if pair and now > renewed + RENEW_SECONDS:
                renewed = now
                # A pair that has just been stored has no lease either, and needs no abort.
                if not self._renew(pair) and self.in_play is pair:
                    self.arena.abort()
        connection.close()

    def _renew(self, pair: Pair) -> bool:
        """Renews the whole batch, and tells whether this pair is still ours."""
        try:
            return pair.pk in leases.renew([pair, *self.batch])
        except DatabaseError as error:
            # Play on: the database may be back before the lease runs out.
            logger.warning("pair=%s: its lease could not be renewed: %s", pair.pk, error)
            connection.close()
            return True


@contextmanager
def _noting_faults(pairs: list[Pair], spoiled: dict[Pair, str]) -> Iterator[None]:
    try:
        yield
    except DatabaseError:
        raise  # nothing can be reported, and the lease will run out
    except SandboxFault as fault:
        spoiled |= dict.fromkeys(pairs, str(fault))
    except Exception as error:
        logger.exception("pair=%s could not be played", pairs[0].pk)
        spoiled |= dict.fromkeys(pairs, f"{type(error).__name__}: {error}")
