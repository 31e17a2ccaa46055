"""The one shape of every error: {"errors": [{"field", "code", "message"}]}."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import Http404, JsonResponse, UnreadablePostError
from rest_framework import exceptions

from ladder.core.errors import STATUSES, Refused

MOST_ERRORS = 20
NEEDS_TOKEN = (
    "This needs a token. Get one from POST /api/v1/tokens/, and send the header"
    " `Authorization: Bearer TOKEN`."
)
WRONG_TOKEN = "This token is wrong or revoked. Get a new one from POST /api/v1/tokens/."


def error_response(
    status: int, code: str, message: str, retry_after: int | None = None, field: str | None = None
) -> JsonResponse:
    response = _errors(status, [{"field": field, "code": code, "message": message}])
    if retry_after is not None:
        response["Retry-After"] = retry_after
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def answer_exception(error: Exception, context: Mapping[str, Any]) -> JsonResponse | None:
    """None leaves a fault of ours to Django, which logs it."""
    match error:
        case Refused():
            waiting_helps = error.code == "quota" and error.retry_after is not None
            status = 429 if waiting_helps else STATUSES[error.code]
            return error_response(status, error.code, error.message, error.retry_after, error.field)
        case exceptions.NotAuthenticated():
            return error_response(401, "unauthenticated", NEEDS_TOKEN)
        case exceptions.AuthenticationFailed():
            return error_response(401, "unauthenticated", WRONG_TOKEN)
        case exceptions.PermissionDenied():
            return error_response(403, "forbidden", str(error.detail))
        case exceptions.MethodNotAllowed():
            allowed = ", ".join(context["view"].allowed_methods)
            return error_response(405, "method_not_allowed", f"This route takes only: {allowed}.")
        case exceptions.Throttled():
            wait = error.wait  # type: ignore[attr-defined]
            limit = f"The limit is {settings.API_REQUESTS_A_MINUTE:,} requests a minute."
            return error_response(429, "throttled", f"{limit} Try again in {wait} s.", int(wait))
        case exceptions.ValidationError():
            return _errors(400, list(islice(_flatten(error.detail), MOST_ERRORS)))
        case exceptions.UnsupportedMediaType():
            taken = ", ".join(parser.media_type for parser in context["request"].parsers)
            message = f"{error.detail} This route takes: {taken}."
            return error_response(415, "unsupported_media_type", message)
        case exceptions.ParseError() | BadRequest() | SuspiciousOperation() | UnreadablePostError():
            return error_response(400, "invalid", f"The request cannot be read. {error}")
        case Http404() | exceptions.NotFound():
            return error_response(404, "not_found", "There is no such thing.")
    return None


def _errors(status: int, errors: list[dict[str, str | None]]) -> JsonResponse:
    return JsonResponse({"errors": errors}, status=status)


def _flatten(detail: Any, field: str | None = None) -> Iterator[dict[str, str | None]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flatten(inner, field or (None if name == "non_field_errors" else name))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _flatten(inner, field)
    else:
        yield {"field": field, "code": "invalid", "message": str(detail)}
