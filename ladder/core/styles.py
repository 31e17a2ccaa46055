"""How every page looks. Its sheets come as one file, since each request delays a first picture."""

import hashlib
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from ladder.core.handlers import View

ADDRESS = "/styles.css"


@cache
def static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text("utf-8")


def theme_of(request: HttpRequest) -> str:
    """The reader's choice of "light" or "dark", which site.js leaves in a cookie."""
    return request.COOKIES.get("theme", "")


def joined_styles(get_response: View) -> View:
    """A middleware and not a view, so that it needs no database, which may be what has failed."""
    css = "".join(map(static_text, settings.STYLE_SHEETS)).encode()
    etag = f'"{hashlib.sha256(css).hexdigest()[:16]}"'
    headers = {"Content-Type": "text/css; charset=utf-8", "Cache-Control": "max-age=60, public"}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != ADDRESS or request.method not in ("GET", "HEAD"):
            return get_response(request)
        response = HttpResponse(css, headers=headers | {"ETag": etag})
        return get_conditional_response(request, etag, response=response) or response

    return middleware
