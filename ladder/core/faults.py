"""Keeping a fault where it happened."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from django.db import InterfaceError, OperationalError, transaction

# A chore meets its bad row twice a second, and the log needs it far less often.
QUIET_SECONDS = 300

logger = logging.getLogger(__name__)
_quiet_until: dict[tuple[str, type], float] = {}


@contextmanager
def contained(subject: object) -> Iterator[None]:
    """A transaction for one row of a chore. A fault in it is logged, and the chore goes on."""
    try:
        with transaction.atomic():
            yield
    except (OperationalError, InterfaceError):
        raise  # the database is away, for the next row too
    except Exception as error:
        key = str(subject), type(error)
        if monotonic() >= _quiet_until.get(key, 0):
            _quiet_until[key] = monotonic() + QUIET_SECONDS
            logger.exception("%s could not be brought up to date", subject)
