from datetime import timedelta

from django.db import models

from ladder.core.leases import Leased, LeasedQuerySet


class ReviewQuerySet(LeasedQuerySet["Review"]):
    def waiting(self) -> "ReviewQuerySet":
        return self.filter(status=Review.Status.WAITING)


class Review(Leased):
    """One analysis of one log. It has no names in it, and can always be made again."""

    LEASE = timedelta(minutes=2)

    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    subject = models.CharField(max_length=60, unique=True, help_text="As in: match 12, seat 0")
    game = models.CharField(max_length=40)
    seat = models.PositiveSmallIntegerField(null=True, help_text="Null for the whole table.")
    data = models.BinaryField(help_text="Packed: the log while it waits, and then the analysis.")
    edition = models.CharField(max_length=60, blank=True, help_text="Of the model that made it.")

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    watched = models.BooleanField(help_text="Someone is looking at this match, so it goes first.")
    asker = models.CharField(max_length=80, blank=True, help_text="Kept only while it waits.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "-watched", "id"], name="review_queue")]

    def __str__(self) -> str:
        return f"review of {self.subject}"
