"""The OpenAPI schema, written from each route's `Operation` and docstring."""

import inspect
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiParameter,
    OpenApiResponse,
    inline_serializer,
)
from rest_framework import serializers

from engine import GAMES
from ladder.api.inputs import FormatQuery, Input, OneOf
from ladder.api.outputs import Output
from ladder.api.route import Operation
from ladder.core.api.errors import STATUSES

MEANINGS = {
    200: "Done.",
    201: "Created.",
    204: "Done.",
    304: "Your copy is current.",
    400: "A value is missing, unknown or wrong.",
    401: "A token is needed, or the one sent is not valid.",
    403: "This is not yours.",
    404: "There is no such thing, or not yet.",
    409: "The present state, or a quota, does not allow it.",
    410: "It has been removed.",
    411: "The body has no Content-Length.",
    413: "The body is too large.",
    415: "The body's media type is not one of those listed.",
    429: "A limit is reached. Wait for the seconds in `Retry-After`.",
    503: "The site cannot do this at the moment.",
}


class ErrorSerializer(Output):
    field = serializers.CharField(allow_null=True, help_text="The parameter at fault, if one is.")
    code = OneOf(STATUSES, help_text="For a program.")
    message = serializers.CharField(help_text="For a person. Its words may change.")

    example = {"field": "bot", "code": "invalid", "message": "There is no bot 99."}


ERRORS = inline_serializer("Errors", {"errors": ErrorSerializer(many=True)})


def _error(status: int) -> OpenApiResponse:
    code = next(code for code, usual in STATUSES.items() if usual == status)
    example = {"errors": [{"field": None, "code": code, "message": MEANINGS[status]}]}
    return OpenApiResponse(ERRORS, MEANINGS[status], [OpenApiExample(code, example)])


class RouteSchema(AutoSchema):
    @property
    def _operation(self) -> Operation:
        operation: Operation = getattr(self.view, self.method.lower()).operation
        return operation

    def _docstring(self) -> tuple[str, str]:
        text = inspect.getdoc(getattr(self.view, self.method.lower())) or ""
        summary, _, description = text.partition("\n\n")
        return summary, " ".join(description.split())

    def get_operation_id(self) -> str:
        return self._operation.name

    def get_summary(self) -> str:
        return self._docstring()[0]

    def get_description(self) -> str:  # type: ignore[override]
        return self._docstring()[1]

    def get_auth(self) -> list[Any]:
        if self._operation.access == "anyone":
            return [{}]
        return [{"token": []}] if self._operation.needs_user(self.method) else [{"token": []}, {}]

    def get_override_parameters(self) -> list[Any]:
        parameters: list[Any] = [
            OpenApiParameter("Retry-After", int, "header", required=True, response=[429])
        ]
        if "{game}" in self.path:
            parameters.append(OpenApiParameter("game", str, "path", enum=GAMES))
        if self._operation.query is not Input:
            parameters.append(self._operation.query)
        return parameters

    def get_request_serializer(self) -> Any:
        return self._operation.body

    def get_response_serializers(self) -> Any:
        operation = self._operation
        returns = operation.returns
        answers: dict[Any, Any] = dict(returns) if isinstance(returns, dict) else {200: returns}
        if issubclass(operation.query, FormatQuery):
            answers[200, "text/csv"] = str
        errors = {400, 401, 429, 503, *operation.errors}
        errors |= {404} if "{" in self.path else set()
        errors |= {411, 413, 415} if operation.body else set()
        return {
            key: OpenApiResponse(answer, MEANINGS[key[0] if isinstance(key, tuple) else key])
            for key, answer in answers.items()
        } | {status: _error(status) for status in sorted(errors)}

    def _map_serializer(self, serializer: Any, *args: Any, **kwargs: Any) -> Any:
        schema = super()._map_serializer(serializer, *args, **kwargs)  # type: ignore[no-untyped-call]
        schema.pop("description", None)  # the docstrings of serializers are for us
        if isinstance(serializer, Input):
            schema["additionalProperties"] = False
        if hasattr(serializer, "example"):
            schema["example"] = serializer.example
        return schema
