"""Sending messages to the workers."""

import logging
import time
from collections.abc import Sequence
from functools import lru_cache

from celery.canvas import Signature
from kombu.exceptions import KombuError

from ladder.celery import app

logger = logging.getLogger(__name__)


def wake(queue: str, calls: Sequence[Signature]) -> None:
    """Send these calls, less as many as there are messages waiting already."""
    with app.pool.acquire(block=True) as broker:
        try:
            broker.ensure_connection(max_retries=0)
            waiting = broker.default_channel.queue_declare(queue).message_count
            for call in calls[waiting:]:
                call.apply_async(queue=queue, connection=broker)
        except (*broker.connection_errors, KombuError) as error:
            _warn_once(str(error), minute=int(time.monotonic() // 60))
            broker.collect()


@lru_cache(maxsize=8)
def _warn_once(cause: str, *, minute: int) -> None:
    """Once in each minute, although the scheduler tries several times a second."""
    logger.warning("No worker could be woken, as the broker failed: %s", cause)


def redis_problem() -> str:
    """Why a worker could not reach Redis, or nothing."""
    with app.connection_for_write() as broker:
        try:
            broker.ensure_connection(max_retries=0)
        except (*broker.connection_errors, KombuError) as error:
            return str(error)
    return ""
