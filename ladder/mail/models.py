from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

LONGEST_PAUSE = timedelta(minutes=10)


class LetterQuerySet(models.QuerySet["Letter"]):
    def due(self) -> "LetterQuerySet":
        # A time that is too far ahead was set before the clock stepped back.
        return self.filter(Q(next_try__lte=Now()) | Q(next_try__gt=Now() + 2 * LONGEST_PAUSE))

    def held_up(self) -> "LetterQuerySet":
        return self.exclude(problem="")


class Letter(models.Model):
    """A plain-text message that has not been sent yet."""

    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    attempts = models.PositiveIntegerField(default=0)
    next_try = models.DateTimeField(db_default=Now())
    problem = models.TextField(db_default="", help_text="Why the last attempt failed.")

    objects = LetterQuerySet.as_manager()

    def __str__(self) -> str:
        return f"letter {self.pk}"
