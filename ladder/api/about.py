"""The API about itself: its schema, a browser for that, and the answer to an unknown address."""

from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.api.inputs import Input, OneOf
from ladder.api.route import Operation, Route
from ladder.core.api.errors import error_response


class SchemaQuery(Input):
    format = OneOf(["json"], default="json")


class Schema(Route):
    @Operation("get_schema", query=SchemaQuery, returns=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """This schema, as OpenAPI 3"""
        return Response(_document(private=settings.PRIVATE))


@cache
def _document(*, private: bool) -> object:
    """Slow to build. Which operations need a token depends on `private`, the cache's key."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class Browser(Route):
    schema = None

    @Operation("browse_schema", returns=None)
    def get(self, request: Request) -> HttpResponse:
        return render(request, "api/browser.html")


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    """Not a redirect to the address with a slash: many clients would drop the body on the way."""
    slashed = f"{request.path_info}/"
    if resolve(slashed).func is unknown:
        advice = "The routes are listed at /api/v1/docs/."
    else:
        advice = f"End it with a slash: {slashed}"
    return error_response(404, "not_found", f"There is no such route. {advice}")
