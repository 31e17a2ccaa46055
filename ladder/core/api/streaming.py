"""Long downloads, of which a web process sends few at once so that its other threads stay free."""

import threading
from collections import Counter
from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse

from ladder.core.api.throttling import caller_of
from ladder.core.errors import Refused

AT_ONCE = 2  # for one caller
AT_ONCE_IN_ALL = 4
IN_TURNS = "escalera.in_turns"  # the web server's way to serve others between two chunks
BUSY = "The site is busy with other exports. Try again shortly."

_lock = threading.Lock()
_running = Counter[str]()


def long_download(
    request: HttpRequest, chunks: Iterator[bytes], content_type: str, headers: dict[str, str]
) -> StreamingHttpResponse:
    if request.method == "HEAD":  # it has no body, so it takes no place among the downloads
        return StreamingHttpResponse([], content_type=content_type, headers=headers)
    download = _Download(request.META.get(IN_TURNS, iter)(chunks), caller_of(request))
    return StreamingHttpResponse(download, content_type=content_type, headers=headers)


class _Download:
    """Holds a place until Django closes it. A generator that never started could not."""

    def __init__(self, chunks: Iterator[bytes], caller: str) -> None:
        self._chunks, self._place = chunks, Counter([caller])
        with _lock:
            if _running[caller] >= AT_ONCE or _running.total() >= AT_ONCE_IN_ALL:
                raise Refused(BUSY, code="throttled", retry_after=2)
            _running.update(self._place)

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks

    def close(self) -> None:
        global _running
        with _lock:
            _running -= self._place
