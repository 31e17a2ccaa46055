"""Every list is {"results": […], "next": an address or null}."""

from typing import Any

from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from ladder.core.api.inputs import InputSerializer, Whole


class PageQuery(InputSerializer):
    limit = Whole(1, 1000, default=100, help_text="The most rows on a page.")
    before = Whole(1, required=False, help_text="Only ids below this one. `next` sets it.")


class OnePage(BasePagination):
    """For a list that is always short."""

    next: str | None = None

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        return list(queryset)

    def link_next(self, request: Request, name: str, value: int | None) -> None:
        if value is not None:
            self.next = replace_query_param(request.build_absolute_uri(), name, value)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        fields = {"results": schema, "next": link | {"description": "The next page, if any."}}
        return {"type": "object", "properties": fields, "required": sorted(fields)}


class NewestFirst(OnePage):
    """By a `PageQuery`. Rows that arrive meanwhile move no page."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        limit = view.query["limit"]
        if "before" in view.query:
            queryset = queryset.filter(pk__lt=view.query["before"])
        rows = list(queryset.order_by("-pk")[: limit + 1])
        self.link_next(request, "before", rows[limit - 1].pk if len(rows) > limit else None)
        return rows[:limit]


class ByOffset(OnePage):
    """By the query's `offset` and `limit`."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        end = view.query["offset"] + view.query["limit"]
        self.link_next(request, "offset", end if end < len(queryset) else None)
        return list(queryset[view.query["offset"] : end])
