"""The limit on requests in each minute of the clock, for a user or else for an address.

The count is shared through the cache, which is a table. So that reads do not queue for SQLite's
write lock, a process adds to it only once for each twentieth of the limit: a light caller never
causes a write, and a heavy one can overshoot by that much in each further process.
"""

import hashlib
import threading
from collections import Counter
from time import time

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import cache
from django.db import connection, transaction
from django.http import HttpRequest
from rest_framework.request import Request

REPORTS = 20


class Meter:
    """One process's part of the count."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._shared: dict[str, int] = {}
        self._unreported = Counter[str]()

    def admit(self, caller: str, minute: int, limit: int) -> bool:
        with self._lock:
            if minute != self._minute:  # the clock may step back, too
                self._minute, self._shared, self._unreported = minute, {}, Counter()
            shared = self._shared
            if shared.get(caller, 0) + self._unreported[caller] >= limit:
                return False
            self._unreported[caller] += 1
            if self._unreported[caller] < limit // REPORTS:
                return True
            requests = self._unreported.pop(caller)
        key = f"api {minute} {caller}"
        shared[caller] = _add(hashlib.sha256(key.encode()).hexdigest(), requests)
        return True


@transaction.atomic
def _add(key: str, requests: int) -> int:
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [key])
    total: int = cache.get(key, 0) + requests
    cache.set(key, total, timeout=120)
    return total


_meter = Meter()


def admit(request: Request) -> bool:
    limit = settings.API_REQUESTS_A_MINUTE
    return not limit or _meter.admit(caller_of(request), int(time()) // 60, limit)


def seconds_to_next_minute() -> int:
    return 60 - int(time()) % 60


def caller_of(request: HttpRequest) -> str:
    user = request.user
    return f"user {user.pk}" if user.pk else f"address {get_adapter().get_client_ip(request)}"
