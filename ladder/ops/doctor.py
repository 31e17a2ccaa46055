"""Checking what the service depends on. Each finding says how to mend what it found."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from bots.sandbox import probe
from ladder.matches.models import Heartbeat
from ladder.ops import schema
from ladder.work import broker

LEAST_FREE_MB = 100


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    words: str


def examine() -> Iterator[Finding]:
    yield _sandbox()
    yield _database()
    yield _broker()
    if connection.vendor == "sqlite" or not settings.REDIS_URL:
        yield _data_folder()


def _sandbox() -> Finding:
    confinement = probe(settings.SANDBOX)
    if not confinement.kind:
        return Finding("sandbox", False, confinement.problem)
    return Finding("sandbox", True, f"{confinement.kind}, with {'; '.join(confinement.layers)}")


def _database() -> Finding:
    name = f"{connection.display_name}, {connection.settings_dict['NAME']}"
    try:
        if schema.is_current():
            workers = Heartbeat.objects.workers().count()
            return Finding("database", True, f"{name}; workers running: {workers}")
    except DatabaseError as error:
        cure = "Check DATABASE_URL and that its server runs."
        if connection.vendor == "sqlite":
            cure = "Check the file's permissions, or restore it from a backup."
        return Finding("database", False, f"{name}: {str(error).splitlines()[0]}. {cure}")
    return Finding("database", True, f"{name}; `escalera up` or `escalera migrate` will set it up")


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
