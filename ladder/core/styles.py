"""The style sheets of every page as one file, since each request delays a first picture."""

import hashlib
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from ladder.core.handlers import View

ADDRESS = "/styles.css"
SHEETS = ("tokens", "base", "layout", "components", "tables", "forms", "charts", "results")

_FOLDER = Path(__file__).parent / "static" / "css"


def joined_styles(get_response: View) -> View:
    """A middleware and not a view, so that it needs no database, which may be what has failed."""
    css = b"".join((_FOLDER / f"{name}.css").read_bytes() for name in SHEETS)
    etag = f'"{hashlib.sha256(css).hexdigest()[:16]}"'
    headers = {"Content-Type": "text/css; charset=utf-8", "Cache-Control": "max-age=60, public"}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != ADDRESS or request.method not in ("GET", "HEAD"):
            return get_response(request)
        response = HttpResponse(css, headers=headers | {"ETag": etag})
        return get_conditional_response(request, etag, response=response) or response

    return middleware
