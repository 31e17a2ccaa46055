"""Keeping a fault in one row from stopping the rest of a chore."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

# Chores run twice a second, and a row that fails once will fail each time.
QUIET_SECONDS = 60

logger = logging.getLogger(__name__)
_quiet_until: dict[str, float] = {}


@contextmanager
def isolated(what: str) -> Iterator[None]:
    """Log an error in the block and go on. Put it outside the block's transaction.

    A database that is down is no one row's fault, so that error passes through.
    """
    try:
        yield
    except (InterfaceError, OperationalError):
        raise
    except Exception:
        if time.monotonic() >= _quiet_until.get(what, 0):
            _quiet_until[what] = time.monotonic() + QUIET_SECONDS
            logger.exception("Skipped %s, which failed", what)
