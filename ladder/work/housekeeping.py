"""Clearing the tables that Django only adds to."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.utils import timezone

# No limit on requests is counted over a longer time.
LONGEST_LIMIT = timedelta(minutes=11)


def clear_sessions() -> None:
    SessionStore.clear_expired()


def clear_counts() -> None:
    """Those that have ended, and those that would outlast their time as the clock stepped back."""
    now = timezone.now()
    bounds = [connection.ops.adapt_datetimefield_value(at) for at in (now, now + LONGEST_LIMIT)]
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM cache WHERE expires < %s OR expires > %s", bounds)
