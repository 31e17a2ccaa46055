from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

SILENCE = timedelta(seconds=30)


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def alive(self) -> "HeartbeatQuerySet":
        return self.filter(seen__gt=Now() - SILENCE)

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
    seen = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
