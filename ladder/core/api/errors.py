"""The one shape of every error: {"errors": [{"field", "code", "message"}]}."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import JsonResponse, UnreadablePostError
from rest_framework import exceptions

from ladder.core.errors import Refused

# Each code that the API sends, and its usual status.
STATUSES = {
    "invalid": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "unfinished": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "quota": 409,
    "gone": 410,
    "length_required": 411,
    "too_large": 413,
    "unsupported_media_type": 415,
    "throttled": 429,
    "server_error": 500,
    "unavailable": 503,
}


class Problem(Exception):
    """A refusal by the API itself. Those of the services are `Refused`."""

    def __init__(self, code: str, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.retry_after = code, message, retry_after
        self.field = None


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
        case Problem() | Refused():
            waiting_helps = error.code == "quota" and error.retry_after is not None
            status = 429 if waiting_helps else STATUSES[error.code]
            return error_response(status, error.code, error.message, error.retry_after, error.field)
        case exceptions.ValidationError():
            return _errors(400, list(_flatten(error.detail)))
        case exceptions.UnsupportedMediaType():
            taken = ", ".join(parser.media_type for parser in context["request"].parsers)
            message = f"{error.detail} This route takes: {taken}."
            return error_response(415, "unsupported_media_type", message)
        case exceptions.ParseError() | BadRequest() | SuspiciousOperation() | UnreadablePostError():
            return error_response(400, "invalid", f"The request cannot be read. {error}")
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
