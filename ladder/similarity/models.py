from django.db import models

from ladder.assignments.models import Assignment


class Comparison(models.Model):
    """The last comparison of an assignment's hand-ins. It holds no names and no code."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, blank=True, help_text="Of all that was compared.")
    pairs = models.JSONField(default=list, help_text="Two versions' ids and their share.")
    unread = models.JSONField(default=list, help_text="Versions with no source, or too much.")
    common = models.JSONField(default=list, help_text="The prints that most hand-ins have.")
    due = models.DateTimeField(null=True, help_text="When the background task is to take it up.")

    def __str__(self) -> str:
        return f"comparison {self.pk}"
