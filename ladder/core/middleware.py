import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, StreamingHttpResponse
from django.http.response import HttpResponseBase

from ladder.core import error_pages
from ladder.core.errors import Refused

DRAIN_SECONDS = 10
DRAIN_SILENCE_SECONDS = 2
DRAIN_BYTES = 256 * 2**20
CHUNK = 2**16


class RefusalMiddleware:
    """Turns away what no view should see, and shows a service's refusal as an error page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if _declared_length(request) > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            return _too_large(request)
        # PostgreSQL cannot so much as compare text that holds a NUL.
        query = unquote(request.META.get("QUERY_STRING", ""))
        if any("\0" in text for text in (request.path, query, *request.COOKIES.values())):
            cause = "The address or a cookie holds a NUL byte."
            return error_pages.answer(request, "invalid", cause)
        response = self.get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            return error_pages.wrong_method(request, response["Allow"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return error_pages.refused(request, error) if isinstance(error, Refused) else None


def _declared_length(request: HttpRequest) -> int:
    """Django reads no more of a body than this."""
    try:
        return int(request.META.get("CONTENT_LENGTH", 0))
    except ValueError:
        return 0


def _too_large(request: HttpRequest) -> StreamingHttpResponse:
    limit = settings.UPLOAD_LIMITS.upload_mb
    page = error_pages.answer(
        request, "too_large", f"The limit is {limit} MB for an upload. Send less."
    )

    def answer_then_drain() -> Iterator[bytes]:
        yield page.content
        _drain(request)

    headers = {**page.headers, "Content-Length": len(page.content)}
    return StreamingHttpResponse(answer_then_drain(), status=413, headers=headers)


def _drain(request: HttpRequest) -> None:
    """A browser reads no answer until it has sent its body, so let it finish, within bounds."""
    deadline = time.monotonic() + DRAIN_SECONDS
    with suppress(OSError):
        if connection := request.META.get("gunicorn.socket"):
            connection.settimeout(DRAIN_SILENCE_SECONDS)
        for _ in range(DRAIN_BYTES // CHUNK):
            if not request.read(CHUNK) or time.monotonic() > deadline:
                return
