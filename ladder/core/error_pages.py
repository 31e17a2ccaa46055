"""Error pages. Under /api/ the same errors come as the API's JSON."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from ladder.core.api.errors import error_response
from ladder.core.errors import STATUSES

HEADINGS = {
    400: "That request makes no sense here",
    403: "That is not allowed",
    404: "There is no such page",
    405: "This is not a page to open",
    409: "That cannot be done now",
    410: "That is no longer here",
    413: "That is too large",
    429: "Not so fast",
    500: "Something broke on our side",
    503: "The site cannot do that just now",
}


def answer(
    request: HttpRequest, code: str, message: str, retry_after: int | None = None
) -> HttpResponse:
    status = STATUSES[code]
    if request.path.startswith("/api/"):
        return error_response(status, code, message, retry_after=retry_after)
    # The frame of a page reads the user from the database, which may be what has failed.
    framed = status < HTTPStatus.INTERNAL_SERVER_ERROR and hasattr(request, "user")
    context = {"status": status, "heading": HEADINGS[status], "explanation": message}
    context["theme"] = request.COOKIES.get("theme", "")
    page = render_to_string("error.html", context, request if framed else None)
    headers = {"Retry-After": retry_after} if retry_after else {}
    return HttpResponse(page, status=status, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        cause = "The site does not answer to this name. Its operator can add it to ESCALERA_HOSTS."
    else:
        cause = "The request is malformed, or has too many fields or files."
    return answer(request, "invalid", cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer(request, "forbidden", "Your account may not open this page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a wrong CSRF token, as after a sign-in in another tab."""
    cause = "The form is out of date, came from another site, or was sent without cookies."
    return answer(request, "forbidden", f"{cause} Go back, reload the page and send it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer(request, "not_found", "Nothing is at this address. Check it for a slip.")


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    cure = "Nothing was done. Go back, reload, and use the button again."
    response = answer(request, "method_not_allowed", cure)
    response["Allow"] = allowed
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware failed."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        cause = "The database is not answering, or its disk is full."
        return answer(request, "unavailable", f"{cause} Try again, or tell the operator.", 30)
    return answer(request, "server_error", "The fault is logged. If it lasts, tell the operator.")
