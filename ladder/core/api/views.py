"""The base of the API's viewsets: DRF's own, with strict input."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework import viewsets
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from ladder.core.api.inputs import InputSerializer, checked_names, find
from ladder.core.api.paging import PageQuery
from ladder.core.errors import Refused
from ladder.core.spreadsheet import csv_response


def routes(**viewsets: tuple[str, type["ViewSet"]]) -> list[Any]:
    """URL patterns for each `name=(prefix, viewset)`. Their names are `api:name-list` and so on."""
    router = SimpleRouter(use_regex_path=False)
    for name, (prefix, viewset) in viewsets.items():
        router.register(prefix, viewset, name)
    return router.urls


class AlwaysJSON(DefaultContentNegotiation):
    """An error is JSON whatever was asked for. A route that has CSV looks at `wants_csv`."""

    def select_renderer(self, request: Request, renderers: Any, *args: Any, **kwargs: Any) -> Any:
        return renderers[0], renderers[0].media_type


class ViewSet(viewsets.GenericViewSet[Any]):
    """When an action runs, `query` holds its checked query. An unknown name is an error."""

    http_method_names = ["get", "head", "post", "delete"]
    content_negotiation_class = AlwaysJSON
    lookup_value_converter = "int"
    list_query_class: type[InputSerializer] = PageQuery
    query_class = InputSerializer
    """For every action but `list`. Give another to `@action`."""

    query: dict[str, Any]

    @property
    def default_response_headers(self) -> dict[str, str]:
        # An answer may depend on who asks, so no shared cache may keep it.
        return super().default_response_headers | {"Cache-Control": "private, no-cache"}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))  # which no token would cure
        super().initial(request, *args, **kwargs)
        self.query = _checked(request.query_params, self.get_query_class())

    def get_query_class(self) -> type[InputSerializer]:
        return self.list_query_class if self.action == "list" else self.query_class

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        """Whatever a list's query adds to `PageQuery` is a filter, by its name or its `source`."""
        paging = PageQuery().fields
        return queryset.filter(**{name: v for name, v in self.query.items() if name not in paging})

    def get_object(self) -> Any:
        found = find(self.get_queryset(), self.kwargs["pk"])
        self.check_object_permissions(self.request, found)
        return found

    def body(self, reader: type[InputSerializer]) -> dict[str, Any]:
        """The request's body, checked."""
        if "Transfer-Encoding" in self.request.headers:
            raise Refused("Send the body whole, with a Content-Length.", code="length_required")
        return _checked(self.request.data, reader)

    @property
    def user(self) -> Any:
        """The caller, of an action whose permissions let no visitor in."""
        return self.request.user

    @property
    def wants_csv(self) -> bool:
        if "format" in self.query:
            return bool(self.query["format"] == "csv")
        return self.request.get_preferred_type(["application/json", "text/csv"]) == "text/csv"

    def show(self, value: object, status: int = 200) -> Response:
        return Response(self.get_serializer(value).data, status)

    def show_page(self, rows: Any) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def show_table(self, rows: Iterable[object], filename: str) -> HttpResponse:
        """A page, or all the rows as CSV if that is asked for."""
        if not self.wants_csv:
            return self.show_page(rows)
        columns = list(self.get_serializer().fields)  # type: ignore[attr-defined]
        return csv_response(filename, columns, self.get_serializer(rows, many=True).data)


def _checked(data: object, reader: type[InputSerializer]) -> dict[str, Any]:
    read = reader(data=checked_names(data, reader().fields))
    read.is_valid(raise_exception=True)
    return dict(read.validated_data)
