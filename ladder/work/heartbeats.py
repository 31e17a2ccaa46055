"""Workers and schedulers say that they are alive, and how much they can do."""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from bots.sandbox.availability import Confinement
from engine.registry import offered_rules
from ladder.matches.models import Heartbeat

EVERY_SECONDS = 10

logger = logging.getLogger(__name__)
# A part that is started again takes the place of its dead self, since the command names both.
_COMMAND = f"{os.getpid()}@{socket.gethostname()}"


def scheduler_beat() -> None:
    _beat(Heartbeat.Role.SCHEDULER)
    Heartbeat.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()


def worker_beat(slots: int, confinement: Confinement) -> None:
    _beat(
        Heartbeat.Role.WORKER,
        slots=slots if confinement.kind else 0,
        sandbox=confinement.kind or "",
        problem="" if confinement.kind else confinement.problem,
        rules=offered_rules(),
    )


def keep_beating(slots: int, confinement: Confinement) -> None:
    """In a thread, for as long as this process lives."""

    def beat() -> None:
        while True:
            try:
                worker_beat(slots, confinement)
                pause = EVERY_SECONDS
            except DatabaseError as error:
                logger.warning("No heartbeat, as the database failed: %s", error)
                pause = 1
            connection.close()  # the pool may fork, and a connection must not cross that
            time.sleep(pause)

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()


def sign_off() -> None:
    with suppress(DatabaseError):  # silence says the same, a little later
        Heartbeat.objects.filter(name__endswith=f" {_COMMAND}").delete()


def _beat(role: Heartbeat.Role, **facts: object) -> None:
    Heartbeat.objects.update_or_create(
        name=f"{role} {_COMMAND}", defaults={"role": role, "seen": Now(), **facts}
    )
