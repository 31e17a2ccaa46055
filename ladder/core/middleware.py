from collections.abc import Callable
from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.middleware import gzip
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from ladder.core import error_pages
from ladder.core.errors import Refused

View = Callable[[HttpRequest], HttpResponseBase]

_WEAK_ETAG = "escalera.weak_etag"
_known_zones = cache(available_timezones)


def readers_zone(get_response: View) -> View:
    """Pages use the time zone that zone.js leaves in a cookie. The API stays in UTC."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        zone = request.COOKIES.get("zone")
        usable = zone and zone in _known_zones() and not request.path.startswith("/api/")
        with timezone.override(zone if usable else None):
            return get_response(request)

    return middleware


def members_leave_no_pages(get_response: View) -> View:
    """On a shared computer, Back must not show the last member's code to the next one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.session.accessed and request.user.is_authenticated:
            add_never_cache_headers(response)
        return response

    return middleware


def largest_body(path: str) -> int:
    """In bytes. Only an upload may be large."""
    is_upload = path in map(reverse, settings.UPLOAD_ROUTES)
    return int(settings.FILE_UPLOAD_MAX_MEMORY_SIZE if is_upload else settings.LARGEST_BODY)


class RefusalMiddleware:
    """Turns away what no view should see, and shows a service's refusal as an error page."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if (length := _declared_length(request)) and length > (most := largest_body(request.path)):
            return _too_large(request, most)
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
        if isinstance(error, Refused):
            return error_pages.answer(request, error.code, error.message, error.retry_after)
        return None


class GZipMiddleware(gzip.GZipMiddleware):
    """As Django's, but it keeps the lengths of files and of their parts right, and their ETags."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing makes an ETag weak, and WhiteNoise knows only the strong one that it gave.
        if (etag := request.META.get("HTTP_IF_NONE_MATCH", "")).startswith("W/"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")
            request.META[_WEAK_ETAG] = etag

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        weak = request.META.get(_WEAK_ETAG)
        if response.status_code == 304 and weak == f"W/{response.get('ETag')}":
            response["ETag"] = weak
        if response.has_header("Content-Range") or request.method == "HEAD":
            return response
        response = super().process_response(request, response)
        if isinstance(response, FileResponse) and "Content-Length" not in response:
            # The web server ends a connection after an answer of unknown length.
            packed = response.getvalue()
            response.streaming_content, response["Content-Length"] = [packed], len(packed)
        return response


def _too_large(request: HttpRequest, most: int) -> HttpResponse:
    limit = f"{settings.UPLOAD_LIMITS.upload_mb} MB for an upload"
    if most == settings.LARGEST_BODY:
        limit = f"{most // 2**10} KB for anything but an upload"
    refusal = error_pages.answer(request, "too_large", f"The limit is {limit}. Send less.")
    refusal["Content-Length"] = len(refusal.content)  # so it is read while the rest is being sent
    return refusal


def _declared_length(request: HttpRequest) -> int:
    """Django reads no more of a body than this."""
    try:
        return int(request.META.get("CONTENT_LENGTH", 0))
    except ValueError:
        return 0
