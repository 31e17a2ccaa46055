"""The processes that make up the service, and the ways to start them."""

import fcntl
import logging
import os
import secrets
import signal
import threading
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from bots.sandbox import Confinement, probe
from ladder.core.errors import Refused
from ladder.matches.models import Heartbeat
from ladder.ops import schema
from ladder.ops.supervisor import Part, supervise
from ladder.ops.web import WebServer, listen
from ladder.tables import lane
from ladder.work import celery, heartbeats, scheduler

logger = logging.getLogger(__name__)


def run_everything(*, host: str, port: int, slots: int, announce: Callable[[str], None]) -> None:
    """`escalera up`."""
    lock_data_folder()
    listener = listen(host, port)
    _keep_secret_key()
    schema.prepare()
    if not settings.REDIS_URL:
        Heartbeat.objects.all().delete()  # with this transport, there are no workers but ours
        celery.prepare_embedded_broker()
    if not settings.SITE_URL and host not in ("127.0.0.1", "localhost", "::1"):
        settings.ALLOWED_HOSTS.append("*")  # a classroom reaches it by any name that it has

    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        logger.warning("No bot can play, and uploads are refused. %s", confinement.problem)
    web = WebServer(listener, processes=2)
    parts = {"web server": web.run, "scheduler": scheduler.run} | _worker(slots, confinement)
    shown = {"0.0.0.0": "localhost", "::": "localhost"}.get(
        host, f"[{host}]" if ":" in host else host
    )
    address = settings.SITE_URL or f"http://{shown}:{listener.getsockname()[1]}"
    supervise(parts, once_started=lambda: announce(f"{address}/"))


def run_worker(*, slots: int, announce: Callable[[str], None]) -> None:
    """`escalera worker`."""
    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        raise Refused(f"This machine cannot confine a bot. {confinement.problem}")
    supervise(_worker(slots, confinement), once_started=lambda: announce(str(confinement.kind)))


def lock_data_folder() -> None:
    """For as long as this process or any that it forks is alive."""
    settings.DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(settings.DATA / "lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Refused(
            f"Escalera is already running on {settings.DATA}."
            " Stop it, or choose another folder with --data."
        ) from None


def _keep_secret_key() -> None:
    file = settings.SECRET_KEY_FILE
    if not file.exists() and not os.environ.get("ESCALERA_SECRET_KEY"):
        settings.SECRET_KEY = secrets.token_urlsafe(50)
        draft = file.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(settings.SECRET_KEY)
        draft.rename(file)


def _worker(slots: int, confinement: Confinement) -> dict[str, Part]:
    parts: dict[str, Part] = {"heartbeat": partial(_keep_beating, slots, confinement)}
    if confinement.kind:
        parts["match worker"] = partial(celery.run_worker, celery.MATCHES, slots)
        parts["check worker"] = partial(celery.run_worker, celery.CHECKS, 1)
        parts["table lane"] = lane.run
    return parts


def _keep_beating(slots: int, confinement: Confinement) -> None:
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    while not stop.is_set():
        try:
            heartbeats.worker_beat(slots, confinement)
            stop.wait(heartbeats.EVERY_SECONDS)
        except DatabaseError as error:
            logger.warning("No heartbeat, as the database failed: %s", error)
            connection.close()
            stop.wait(1)
    heartbeats.sign_off()
