"""The processes that make up the service, and the commands that start them."""

import fcntl
import logging
import os
import secrets
import shlex
import signal
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseError

from bots.sandbox.availability import Confinement, probe
from engine.registry import find_game, game_problems, offered_games, offered_names
from ladder.accounts import setup
from ladder.core.errors import Refused
from ladder.matches.models import Heartbeat
from ladder.ops import schema, web
from ladder.ops.supervisor import Part, supervise
from ladder.ratings.rule_changes import check_rules
from ladder.roster.models import Bot
from ladder.tables import lane
from ladder.work import embedded, heartbeats, scheduler, workers

Say = Callable[[str], object]

logger = logging.getLogger(__name__)


def run_everything(*, host: str, port: int, slots: int, say: Say) -> None:
    """`escalera up`."""
    lock_data_folder()
    listener = web.listen(host, port)
    _keep_secret_key()
    schema.prepare()
    if not settings.REDIS_URL:
        Heartbeat.objects.all().delete()  # with this transport, there are no workers but ours
        embedded.prepare()
    if not settings.SITE_URL and host not in ("127.0.0.1", "localhost", "::1"):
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
        *games_in_words(),
        *setup.start_up(address),
    ]
    _run(_web(listener, processes=2) | _scheduler() | _worker(slots, confinement), lines, say)


def run_web(*, host: str, port: int, processes: int, say: Say) -> None:
    listener = web.listen(host, port)
    try:
        lines = [*games_in_words(), *setup.start_up(settings.SITE_URL)]
    except DatabaseError as error:
        lines = [f"Pages will answer 503 until the database is ready: {error}".splitlines()[0]]
    _run(_web(listener, processes), lines, say)


def run_worker(*, slots: int, say: Say) -> None:
    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        raise Refused(f"This machine cannot confine a bot. {confinement.problem}")
    _run(_worker(slots, confinement), [f"Playing {slots} at once, under {confinement.kind}."], say)


def run_scheduler(*, say: Say) -> None:
    with suppress(DatabaseError):  # the chores will report it
        check_rules()
    _run(_scheduler(), [], say)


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


def _run(parts: Mapping[str, Part], lines: list[str], say: Say) -> None:
    lines = [*lines, *game_problems()]
    try:
        supervise(parts, once_started=lambda: [say(line) for line in lines])
    finally:
        heartbeats.sign_off()


def games_in_words() -> Iterator[str]:
    yield f"Games: {', '.join(offered_names()) or 'none'}."
    others = Bot.objects.exclude(game__in=offered_names())
    if left_out := sorted(others.values_list("game", flat=True).distinct()):
        sources = [game.origin.source for game in offered_games()]
        sources += [name if find_game(name) else f"path/to/{name}.py" for name in left_out]
        yield f"Not offered: {', '.join(left_out)}. The bots, matches and ratings are kept."
        yield (
            "To offer a game again, list it in ESCALERA_GAMES at every start, as in:"
            f" ESCALERA_GAMES={shlex.quote(','.join(sources))}"
        )


def _web(listener: socket.socket, processes: int) -> dict[str, Part]:
    serve = partial(web.serve, web.load_site(), listener)
    return {f"web server {number + 1}": serve for number in range(processes)}


def _scheduler() -> dict[str, Part]:
    workers.preload()
    return {"scheduler": scheduler.run, "upkeep worker": workers.do_upkeep}


def _worker(slots: int, confinement: Confinement) -> dict[str, Part]:
    if not confinement.kind:
        return {"heartbeat": partial(_tell_of_no_sandbox, confinement)}
    workers.preload()
    return {
        "match worker": partial(workers.play_matches, slots, confinement),
        "check worker": workers.play_checks,
        "analysis worker": workers.analyse,
        "table lane": lane.run,
    }


def _tell_of_no_sandbox(confinement: Confinement) -> None:
    heartbeats.keep_beating(0, confinement)
    signal.pause()
