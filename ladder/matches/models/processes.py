"""What the processes of a site tell each other: their counts, and that they are alive."""

from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

# A worker or a scheduler that has been silent for this long counts as gone.
SILENCE = timedelta(seconds=30)


class Counter(models.Model):
    """A number that only grows, shared by all processes."""

    name = models.CharField(max_length=40, primary_key=True)
    value = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def alive(self) -> "HeartbeatQuerySet":
        """A word from the future was said before the clock stepped back, and proves nothing."""
        return self.filter(seen__gt=Now() - SILENCE, seen__lt=Now() + SILENCE)

    def workers(self) -> "HeartbeatQuerySet":
        return self.alive().filter(role=Heartbeat.Role.WORKER)

    def sandbox_problem(self) -> str:
        """Why no bot can play, when workers are running and none of them has a sandbox."""
        problems = list(self.workers().values_list("problem", flat=True))
        return problems[0] if problems and all(problems) else ""


class Heartbeat(models.Model):
    """The last word from a worker or a scheduler."""

    class Role(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"

    name = models.CharField(max_length=300, primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    slots = models.PositiveIntegerField(default=0, help_text="Pairs that it plays at once.")
    sandbox = models.CharField(max_length=20, blank=True)
    problem = models.TextField(blank=True, help_text="Why it has no sandbox, and the cure.")
    rules = models.JSONField(default=list, help_text="Each [game, number] that it can play.")
    seen = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
