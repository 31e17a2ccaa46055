from django.db import models
from django.utils import timezone


class Fault(models.Model):
    """A line at which a game's code has failed, as it last did. It may tell a match's secrets."""

    game = models.CharField(max_length=40)
    rules = models.PositiveIntegerField()
    line = models.CharField(max_length=200, help_text="Such as 'pig.py, line 7', if it is known.")
    message = models.TextField()
    trace = models.TextField(blank=True)
    steps = models.JSONField(default=list)
    during = models.CharField(max_length=200)
    count = models.PositiveIntegerField(default=1)
    last_seen = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-last_seen"]
        constraints = [
            models.UniqueConstraint(fields=["game", "rules", "line"], name="one_fault_a_line")
        ]

    def __str__(self) -> str:
        return self.message
