"""A lease: one process's hold on a row of work, which lapses if that process goes silent.

Its times come from the database's clock, so the clocks of the processes need not agree.
"""

from datetime import timedelta
from typing import ClassVar, Self, TypeVar
from uuid import UUID, uuid4

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

RENEW_SECONDS = 3


class Leased(models.Model):
    LEASE: ClassVar[timedelta] = timedelta(seconds=15)

    lease = models.UUIDField(null=True)
    lease_expires = models.DateTimeField(null=True)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Leased)


class LeasedQuerySet(models.QuerySet[Row]):
    def free(self) -> Self:
        """Those that nobody holds. An end too far ahead was set before the clock stepped back."""
        too_far = Now() + 2 * self.model.LEASE
        return self.filter(
            Q(lease_expires=None) | Q(lease_expires__lte=Now()) | Q(lease_expires__gt=too_far)
        )

    def take(self, **changes: object) -> UUID | None:
        """A new lease on those that are free, or None if none is."""
        lease = uuid4()
        # One conditional update: two processes that picked the same row cannot both win it.
        taken = self.free().update(lease=lease, lease_expires=Now() + self.model.LEASE, **changes)
        return lease if taken else None

    def renew(self) -> None:
        self.update(lease_expires=Now() + self.model.LEASE)

    def release(self, *, rest: timedelta | None = None, **changes: object) -> int:
        """They are free at once, or after a `rest` that is no longer than a lease."""
        return self.update(lease=None, lease_expires=Now() + rest if rest else None, **changes)
