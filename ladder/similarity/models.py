from datetime import timedelta

from django.db import models

from ladder.assignments.models import Assignment
from ladder.core.leases import Leased, LeasedQuerySet


class ComparisonQuerySet(LeasedQuerySet["Comparison"]):
    def waiting(self) -> "ComparisonQuerySet":
        return self.filter(due=True).free()


class Comparison(Leased):
    """The last comparison of an assignment's hand-ins. It holds no names and no code."""

    LEASE = timedelta(minutes=3)  # pairing a large class has no pause in which to renew it

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all that was compared.")
    pairs = models.JSONField(default=list, help_text="Two versions' ids and their share.")
    unread = models.JSONField(default=list, help_text="Versions with no source, or too much.")
    common = models.JSONField(default=list, help_text="The prints that most hand-ins have.")
    due = models.BooleanField(default=False, help_text="A newer one is on its way.")

    objects = ComparisonQuerySet.as_manager()

    def __str__(self) -> str:
        return f"comparison {self.pk}"
