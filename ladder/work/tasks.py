from functools import cache
from threading import Timer
from typing import Any

from celery import shared_task, signals
from django.conf import settings

from bots.arena import Arena
from ladder.core.tasks import DatabaseTask
from ladder.work.shift import Shift
from ladder.work.workers import is_stopping

REST_AFTER_SECONDS = 30

_rests: list[Timer] = []


@shared_task(name="play", base=DatabaseTask)  # type: ignore[untyped-decorator]
def play(checks_only: bool = False) -> None:
    """Play pairs in this slot until none is left."""
    while _rests:
        _rests.pop().cancel()
    Shift(_arena(), stopping=is_stopping).work(checks_only=checks_only)
    rest = Timer(REST_AFTER_SECONDS, _arena().rest)
    rest.daemon = True
    rest.start()
    _rests.append(rest)


@cache
def _arena() -> Arena:
    return Arena(kind=settings.SANDBOX)


@signals.worker_shutdown.connect  # type: ignore[untyped-decorator]
@signals.worker_process_shutdown.connect  # type: ignore[untyped-decorator]
def _close_arena(**_: Any) -> None:
    _arena().close()
