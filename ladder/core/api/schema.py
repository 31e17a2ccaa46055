"""What the OpenAPI schema says of every route, so that `extend_schema` need say only the rest."""

import inspect
from types import SimpleNamespace
from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.permissions import AllowAny

from ladder.core.api.inputs import FormatQuery, InputSerializer, OneOf
from ladder.core.api.outputs import OutputSerializer
from ladder.core.errors import STATUSES

MEANINGS = {
    200: "Done.",
    201: "Created.",
    202: "It is not ready yet. Ask again after the seconds in `Retry-After`.",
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


class ErrorSerializer(OutputSerializer):
    field = serializers.CharField(allow_null=True, help_text="The parameter at fault, if one is.")
    code = OneOf(STATUSES, help_text="For a program.")
    message = serializers.CharField(help_text="For a person. Its words may change.")

    example = {"field": "bot", "code": "invalid", "message": "There is no bot 99."}


ERRORS = inline_serializer("Errors", {"errors": ErrorSerializer(many=True)})


def _example(status: int) -> dict[str, object]:
    code = next(code for code, usual in STATUSES.items() if usual == status)
    return {"errors": [{"field": None, "code": code, "message": MEANINGS[status]}]}


def errors(*statuses: int) -> dict[int, object]:
    """For `responses`: the errors of an operation, beyond those that any may have."""
    return dict.fromkeys(statuses, ERRORS)


class Schema(AutoSchema):
    """An action's docstring gives its summary and, after an empty line, its description."""

    view: Any

    def get_summary(self) -> str:
        return self._docstring()[0]

    def get_description(self) -> str:  # type: ignore[override]
        return " ".join(self._docstring()[2].split())

    def _docstring(self) -> tuple[str, str, str]:
        return (inspect.getdoc(getattr(self.view, self.view.action)) or "").partition("\n\n")

    def get_auth(self) -> list[Any]:
        permissions = self.view.get_permissions()
        if all(isinstance(each, AllowAny) for each in permissions):
            return [{}]
        visit = SimpleNamespace(user=AnonymousUser(), method=self.method)
        is_open = all(each.has_permission(visit, self.view) for each in permissions)
        return [{"token": []}, {}] if is_open else [{"token": []}]

    def get_override_parameters(self) -> list[Any]:
        query = self.view.get_query_class()
        return [] if query is InputSerializer else [query]

    def get_request_serializer(self) -> Any:
        return None

    def map_parsers(self) -> list[Any]:
        """Generated clients go wrong on a body that has several media types."""
        return super().map_parsers()[:1]

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        answers = operation["responses"]
        usual = [400, 401, 429, 503]
        usual += [404] if "{" in self.path else []
        usual += [411, 413, 415] if "requestBody" in operation else []
        shape = self.resolve_serializer(ERRORS, "response").ref
        for status in {*usual, *(int(each) for each in answers if int(each) >= 400)}:
            content = {"application/json": {"schema": shape, "example": _example(status)}}
            answers.setdefault(str(status), {})["content"] = content
        answers["429"]["headers"] = {
            "Retry-After": {"schema": {"type": "integer"}, "required": True}
        }
        if issubclass(self.view.get_query_class(), FormatQuery):
            answers["200"]["content"]["text/csv"] = {"schema": {"type": "string"}}
        operation["responses"] = {
            status: answers[status] | {"description": MEANINGS[int(status)]}
            for status in sorted(answers)
        }
        return operation

    def resolve_serializer(self, serializer: Any, *args: Any, **kwargs: Any) -> ResolvedComponent:
        component = super().resolve_serializer(serializer, *args, **kwargs)
        if schema := component.schema:
            schema.pop("description", None)  # the docstrings of serializers are for us
            if isinstance(serializer, InputSerializer):
                schema["additionalProperties"] = False
            if hasattr(serializer, "example"):
                schema["example"] = serializer.example
        return component
