"""Background work. A message carries no work: it only tells a worker to look at the database.

So nothing but the scheduler talks to the broker, and a message may be lost or come twice.
"""

import logging
from collections.abc import Callable
from typing import Any

from celery import Task, shared_task
from django.db import Error as DatabaseError
from django.db import connection

# The queues. Upkeep runs beside the scheduler, with the site's settings; the rest on the workers.
UPKEEP, CHECKS, MATCHES, ANALYSIS = "upkeep", "checks", "matches", "analysis"

logger = logging.getLogger(__name__)


class DatabaseTask(Task):  # type: ignore[misc]
    """A task that gives up while the database is away. The scheduler sends it again."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            self.run(*args, **kwargs)
        except DatabaseError as error:
            logger.warning("%s waits, as the database failed: %s", self.name, error)
            connection.close()


def background_task(*, queue: str, is_due: Callable[[], bool]) -> Callable[[Any], Any]:
    """Declare a task without arguments, which the scheduler sends for as long as it `is_due`."""
    decorator: Callable[[Any], Any] = shared_task(
        base=DatabaseTask, sent_to=queue, is_due=staticmethod(is_due)
    )
    return decorator
