"""Workers and schedulers say that they are alive, and how much they can do."""

import os
import socket
from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db.models.functions import Now

from bots.sandbox import Confinement
from ladder.matches.models import Heartbeat

EVERY_SECONDS = 10


def scheduler_beat() -> None:
    _beat(Heartbeat.Role.SCHEDULER)
    Heartbeat.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()


def worker_beat(slots: int, confinement: Confinement) -> None:
    _beat(
        Heartbeat.Role.WORKER,
        slots=slots if confinement.kind else 0,
        sandbox=confinement.kind or "",
        problem="" if confinement.kind else confinement.problem,
    )


def sign_off() -> None:
    with suppress(DatabaseError):  # silence says the same, a little later
        Heartbeat.objects.filter(name__in=[_name(role) for role in Heartbeat.Role]).delete()


def _beat(role: Heartbeat.Role, **facts: object) -> None:
    Heartbeat.objects.update_or_create(
        name=_name(role), defaults={"role": role, "seen": Now(), **facts}
    )


def _name(role: Heartbeat.Role) -> str:
    return f"{role} {os.getpid()}@{socket.gethostname()}"
