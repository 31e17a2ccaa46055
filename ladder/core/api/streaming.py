"""Long downloads, of which a web process sends few at once so that its other threads stay free."""

import logging
import threading
from collections.abc import Iterator

from django.http import StreamingHttpResponse
from rest_framework.request import Request

from ladder.core.errors import Refused

AT_ONCE = 2
STALLED_SECONDS = 60
BUSY = "The site is busy with other exports. Try again shortly."

_places = threading.BoundedSemaphore(AT_ONCE)


def long_download(
    request: Request, chunks: Iterator[bytes], content_type: str, headers: dict[str, str]
) -> StreamingHttpResponse:
    if request.method == "HEAD":  # the server would make all of the body, only to drop it
        return StreamingHttpResponse([], content_type=content_type, headers=headers)
    if not _places.acquire(blocking=False):
        raise Refused(BUSY, code="throttled", retry_after=2)
    # Otherwise a client that stopped reading would keep its place for good.
    if client := request.META.get("gunicorn.socket"):
        client.settimeout(STALLED_SECONDS)
        logging.getLogger("gunicorn.error").addFilter(_stall_in_one_line)
    return StreamingHttpResponse(_Holding(chunks), content_type=content_type, headers=headers)


def _stall_in_one_line(record: logging.LogRecord) -> bool:
    """Gunicorn takes the socket's timeout for a fault, and would log it with a traceback."""
    if record.exc_info and record.exc_info[0] is TimeoutError:
        record.msg, record.args, record.exc_info = "Dropped a client that had stalled.", (), None
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return True


class _Holding:
    """Gives its place back when Django closes it. A generator never started could not."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks

    def close(self) -> None:
        _places.release()
