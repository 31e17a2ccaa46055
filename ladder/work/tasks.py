from functools import cache
from typing import Any

from celery import shared_task, signals
from django.conf import settings

from bots.arena import Arena
from ladder.core.tasks import DatabaseTask
from ladder.work.shift import Shift
from ladder.work.workers import is_stopping


@shared_task(name="play", base=DatabaseTask)  # type: ignore[untyped-decorator]
def play(checks_only: bool = False) -> None:
    """Play pairs in this slot until none is left."""
    Shift(_arena(), stopping=is_stopping).work(checks_only=checks_only)


@cache
def _arena() -> Arena:
    return Arena(kind=settings.SANDBOX, thrifty=True)


@signals.worker_shutdown.connect  # type: ignore[untyped-decorator]
@signals.worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _close_arena(**_: Any) -> None:
    _arena().close()
