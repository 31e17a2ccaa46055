"""The processes that make up the service, and the commands that start them."""

import logging
import signal
import socket
import threading
from collections.abc import Callable, Mapping
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from bots.sandbox.availability import Confinement, probe
from engine.registry import game_problems
from ladder.accounts import setup
from ladder.core.errors import Refused
from ladder.editor.lane import TrialLane
from ladder.faults.services import try_games
from ladder.matches.models import Heartbeat
from ladder.ops import data_folder, schema, web
from ladder.ops.supervisor import Part, supervise
from ladder.settings.variables import is_this_machine
from ladder.tables.lane import TableLane
from ladder.work import embedded, heartbeats, scheduler, workers

Say = Callable[[str], object]

logger = logging.getLogger(__name__)


def run_everything(*, host: str, port: int, slots: int, say: Say) -> None:
    """`escalera up`."""
    data_folder.lock()
    listener = _listen(host, port)
    schema.migrate()
    data_folder.keep_secret_key()
    of_the_games = schema.prepare()
    data_folder.remember_games()
    if not settings.REDIS_URL:
        Heartbeat.objects.all().delete()  # with this transport, there are no workers but ours
        embedded.prepare()
    if not settings.SITE_URL and not is_this_machine(listener.getsockname()[0]):
        settings.ALLOWED_HOSTS.append("*")  # a classroom reaches it by any name that it has

    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        logger.warning("No bot can play, and uploads are refused. %s", confinement.problem)
    shown = {"0.0.0.0": "localhost", "::": "localhost"}.get(
        host, f"[{host}]" if ":" in host else host
    )
    address = settings.SITE_URL or f"http://{shown}:{listener.getsockname()[1]}"
    lines = [
        f"Escalera is up at {address}/ (Ctrl-C stops it; data in {settings.DATA})",
        *data_folder.games_in_words(),
        *of_the_games,
        *try_games(),
        *setup.start_up(address),
    ]
    _run(_web(listener, processes=2) | _scheduler() | _worker(slots, confinement), lines, say)


def run_web(*, host: str, port: int, processes: int, say: Say) -> None:
    listener = _listen(host, port)
    try:
        problem = "" if schema.is_current() else "it needs `escalera migrate`"
    except DatabaseError as error:
        problem = schema.first_line(error)
    if problem:
        settings.WHITENOISE_AUTOREFRESH = True  # to find the drawings of games that load later
        lines = [
            f"Pages will answer 503 until the database is ready: {problem}.",
            f"If the site is new, then open {setup.link(settings.SITE_URL)}",
        ]
    else:
        of_the_games = schema.load_games(write=True)
        lines = [*data_folder.games_in_words(), *of_the_games, *setup.start_up(settings.SITE_URL)]
    parts = _web(listener, processes)
    if problem:
        parts = {name: partial(_with_games_later, part, problem) for name, part in parts.items()}
    _run(parts, lines, say)


def _with_games_later(part: Part, problem: str) -> None:
    """The copies of the games are in the database, which is not ready."""

    def load() -> None:
        schema.wait_until_current(told=problem)
        for line in schema.load_games(write=False):
            logger.warning("%s", line)
        connection.close()

    threading.Thread(target=load, name="games", daemon=True).start()
    part()


def run_worker(*, slots: int, say: Say) -> None:
    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        raise Refused(f"This machine cannot confine a bot. {confinement.problem}")
    schema.wait_until_current()
    lines = [f"Playing {slots} at once, under {confinement.kind}.", *schema.load_games(write=False)]
    _run(_worker(slots, confinement), lines, say)


def run_scheduler(*, say: Say) -> None:
    schema.wait_until_current()
    lines = schema.load_games(write=True)
    _run(_scheduler(), [*lines, *try_games()], say)


def _listen(host: str, port: int) -> socket.socket:
    listener = web.listen(host, port)
    settings.ON_A_NETWORK |= not is_this_machine(listener.getsockname()[0])
    return listener


def _run(parts: Mapping[str, Part], lines: list[str], say: Say) -> None:
    lines = [*lines, *game_problems()]
    try:
        supervise(parts, once_started=lambda: [say(line) for line in lines])
    finally:
        heartbeats.sign_off()


def _web(listener: socket.socket, processes: int) -> dict[str, Part]:
    serve = partial(web.serve, web.load_site(), listener)
    return {f"web server {number + 1}": serve for number in range(processes)}


def _scheduler() -> dict[str, Part]:
    workers.load_tasks()
    return {"scheduler": scheduler.run, "upkeep worker": workers.do_upkeep}


def _worker(slots: int, confinement: Confinement) -> dict[str, Part]:
    if not confinement.kind:
        return {"heartbeat": partial(_tell_of_no_sandbox, confinement)}
    workers.load_tasks()
    return {
        "match worker": partial(workers.play_matches, slots, confinement),
        "check worker": workers.play_checks,
        "analysis worker": workers.analyse,
        "table lane": TableLane.serve,
        "trial lane": TrialLane.serve,
    }


def _tell_of_no_sandbox(confinement: Confinement) -> None:
    heartbeats.keep_beating(0, confinement)
    signal.pause()
