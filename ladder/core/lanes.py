"""A lane: a worker's process for what a person waits for, apart from the ladder's slots.

It looks at the database itself, since a broker's delay would be felt.
"""

import logging
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from bots.arena import Arena

RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Lane(ABC):
    """A loop that claims rows, and hands them to threads that share one arena."""

    def __init__(self, name: str, *, threads: int) -> None:
        self._name = name
        self._arena = Arena(kind=settings.SANDBOX, thrifty=True)
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._wake = threading.Event()
        self._stopping = False

    @classmethod
    def serve(cls: Callable[[], "Lane"]) -> None:
        """Run one until SIGTERM."""
        lane = cls()
        signal.signal(signal.SIGTERM, lambda *_: lane.stop())
        lane.run()

    def run(self) -> None:
        try:
            while not self._stopping:
                self._wake.clear()
                try:
                    self._tick()
                except DatabaseError as error:
                    logger.warning("The %s wait, as the database failed: %s", self._name, error)
                    connection.close()
                    time.sleep(RETRY_SECONDS)
                self._wake.wait(self._pause())
        finally:
            self._stopping = True
            self._leave()

    def stop(self) -> None:
        self._stopping = True

    def _start(self, work: Callable[[], None]) -> Future[None]:
        """In a thread. Its end brings the next tick at once."""
        job = self._threads.submit(work)
        job.add_done_callback(lambda _: self._wake.set())
        return job

    @abstractmethod
    def _tick(self) -> None:
        """Renew the leases, and start what there is room for."""

    @abstractmethod
    def _pause(self) -> float:
        """The seconds until the next tick."""

    @abstractmethod
    def _leave(self) -> None:
        """End the threads and the arena, and let go of the rows."""
