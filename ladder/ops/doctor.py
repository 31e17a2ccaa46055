"""Checking what the service depends on. Each finding says how to mend what it found."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from bots import trial
from bots.arena import Arena
from bots.sandbox.availability import probe
from engine import load_game
from engine.games import BUILT_IN_NAMES
from engine.registry import game_problems, offered_games, offered_names
from ladder.core.errors import Refused
from ladder.mail.models import Letter
from ladder.matches import queue
from ladder.matches.models import Heartbeat
from ladder.ops import schema
from ladder.work import broker

LEAST_FREE_MB = 100
LANDLOCK_DOES_NOT_HOLD = (
    "If that file is Python's or Escalera's, Landlock may not work on its file system. Install on "
    "a Linux disk (under WSL, not in /mnt/c), or set ESCALERA_SANDBOX=bubblewrap."
)


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    words: str


def examine() -> Iterator[Finding]:
    yield from _sandbox()
    yield from _database()
    yield _games()
    yield _broker()
    if connection.vendor == "sqlite" or not settings.REDIS_URL:
        yield _data_folder()


def _sandbox() -> Iterator[Finding]:
    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        yield Finding("sandbox", False, confinement.problem)
        return
    yield Finding("sandbox", True, f"{confinement.kind}, with {'; '.join(confinement.layers)}")
    with Arena(kind=confinement.kind) as arena:
        yield _python_bots(arena, confinement.kind)
        problem = trial.wasm_problem(arena, load_game(BUILT_IN_NAMES[0]))
        yield Finding("wasm", not problem, problem or "a module was compiled and started")


def _python_bots(arena: Arena, kind: str) -> Finding:
    for game in offered_games():
        if problem := trial.python_problem(arena, game):
            if kind == "landlock" and "Permission" in problem:
                problem = f"{problem.partition('. ')[0]}. {LANDLOCK_DOES_NOT_HOLD}"
            return Finding("python", False, f"A sound bot fails at {game.name}. {problem}")
    return Finding("python", True, "a bot imported late, read its file and sampled each game")


def _games() -> Finding:
    if problems := game_problems():
        return Finding("games", False, " ".join([*problems, "Check ESCALERA_GAMES."]))
    return Finding("games", True, ", ".join(offered_names()))


def _database() -> Iterator[Finding]:
    name = f"{connection.display_name}, {connection.settings_dict['NAME']}"
    try:
        if not schema.is_current():
            yield Finding("database", True, f"{name}; `escalera up` or `migrate` will set it up")
            return
        workers = Heartbeat.objects.workers().count()
        yield Finding("database", True, f"{name}; workers running: {workers}")
        for line in schema.load_games(write=False):
            yield Finding("rules", True, line)
        for game, rules in queue.rules_that_no_worker_has():
            cure = "Start a worker with that game and ESCALERA_SECRET_KEY, or cancel that work."
            yield Finding("rules", False, f"No worker has rules {rules} of {game}. {cure}")
        if letter := Letter.objects.held_up().last():
            yield Finding("mail", not settings.MAIL_URL, f"Letters are waiting. {letter.problem}")
    except Refused as refusal:
        yield Finding("database", False, refusal.message)
    except DatabaseError as error:
        cure = "Check DATABASE_URL and that its server runs."
        if connection.vendor == "sqlite":
            cure = "Check the file's permissions, or restore it from a backup."
        yield Finding("database", False, f"{name}: {schema.first_line(error)}. {cure}")


def _broker() -> Finding:
    if not settings.REDIS_URL:
        return Finding("broker", True, "embedded; set REDIS_URL for workers on other machines")
    if problem := broker.redis_problem():
        cure = "Check REDIS_URL and that its server runs."
        return Finding("broker", False, f"Redis: {problem} {cure}")
    return Finding("broker", True, "Redis, over TLS" if settings.REDIS_TLS else "Redis")


def _data_folder() -> Finding:
    folder: Path = settings.DATA
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not os.access(nearest, os.W_OK):
        return Finding("data", False, f"{folder} cannot be written. Choose another with --data.")
    free_mb = shutil.disk_usage(nearest).free // 2**20
    if free_mb < LEAST_FREE_MB:
        return Finding("data", False, f"{folder} has only {free_mb} MB free. Make some room.")
    return Finding("data", True, f"{folder}, with {free_mb:,} MB free")
