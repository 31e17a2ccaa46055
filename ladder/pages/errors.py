"""Error pages. Under /api/ the same errors come as the API's JSON."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from ladder.api.errors import error_response
from ladder.errors import Refused

# The API's code, and the page's heading.
KINDS = {
    400: ("invalid", "That request makes no sense here"),
    403: ("forbidden", "That is not allowed"),
    404: ("not_found", "There is no such page"),
    409: ("conflict", "That cannot be done now"),
    413: ("too_large", "That is too large"),
    429: ("quota", "Not so fast"),
    500: ("server_error", "Something broke on our side"),
    503: ("unavailable", "The site cannot do that just now"),
}
STATUSES = {code: status for status, (code, _) in KINDS.items()}


def answer(
    request: HttpRequest, status: int, message: str, retry_after: int | None = None
) -> HttpResponse:
    code, heading = KINDS[status]
    if request.path.startswith("/api/"):
        return error_response(status, code, message, retry_after=retry_after)
    # The frame of a page reads the user from the database, which may be what has failed.
    framed = status < HTTPStatus.INTERNAL_SERVER_ERROR and hasattr(request, "user")
    context = {"status": status, "heading": heading, "explanation": message}
    page = render_to_string("error.html", context, request if framed else None)
    headers = {"Retry-After": retry_after} if retry_after else {}
    return HttpResponse(page, status=status, headers=headers)


def refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return answer(request, STATUSES[refusal.code], refusal.message, refusal.retry_after)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        cause = "The site does not answer to this name. Its operator can add it to ESCALERA_HOSTS."
    else:
        cause = "The request is malformed, or has too many fields or files."
    return answer(request, 400, cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer(request, 403, "Your account may not open this page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send it again. The site needs cookies."
    return answer(request, 403, f"The form is out of date, or came from another site. {advice}")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer(request, 404, "Nothing is at this address. Check it for a slip.")


def too_many_requests(request: HttpRequest) -> HttpResponse:
    return answer(request, 429, "There were too many attempts. Try again in 10 minutes.", 600)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware failed."""
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        cause = "The database is not answering, or its disk is full."
        return answer(request, 503, f"{cause} Try again in a moment, or tell the operator.", 30)
    return answer(request, 500, "The fault is in the site's log. If it lasts, tell the operator.")
