"""The API about the site and itself: its games, its schema, and a browser for that."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, resolve
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine.registry import offered_games
from ladder.accounts import access
from ladder.core.api.errors import error_response
from ladder.core.api.inputs import GameName, InputSerializer, OneOf
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer
from ladder.core.api.paging import OnePage
from ladder.core.api.views import ViewSet, routes


class GameSerializer(OutputSerializer):
    name = GameName()
    title = serializers.CharField()
    summary = serializers.CharField()
    rules = serializers.IntegerField(help_text="The version of the rules that new matches use.")
    seats = serializers.IntegerField()
    at_once = serializers.BooleanField(help_text="Whether the seats move at once.")
    ranked_by = OneOf(["place", "score"])
    worst_score = serializers.FloatField(allow_null=True, help_text="What a forfeit scores.")

    example = {"name": EXAMPLE_GAME, "title": "Its title", "summary": "One sentence.", "rules": 1}
    example |= {"seats": 2, "at_once": False, "ranked_by": "place", "worst_score": None}


class GameViewSet(ViewSet):
    serializer_class = GameSerializer
    pagination_class = OnePage
    list_query_class = InputSerializer

    @extend_schema("list_games")
    def list(self, request: Request) -> Response:
        """List the games"""
        return self.show_page(offered_games())


class SchemaQuery(InputSerializer):
    format = OneOf(["json"], default="json")


class SchemaViewSet(ViewSet):
    @extend_schema("get_schema", responses=OpenApiTypes.OBJECT)
    def document(self, request: Request) -> Response:
        """This schema, as OpenAPI 3"""
        return Response(_document(private=access.current().private))

    @extend_schema(exclude=True)
    def browser(self, request: Request) -> HttpResponse:
        return render(request, "site/api_browser.html")


@cache
def _document(*, private: bool) -> object:
    """Slow to build. Which operations need a token depends on `private`, the cache's key."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    """Not a redirect to the address with a slash: many clients would drop the body on the way."""
    slashed = f"{request.path_info}/"
    if resolve(slashed).func is unknown:
        advice = "The routes are listed at /api/v1/docs/."
    else:
        advice = f"End it with a slash: {slashed}"
    return error_response(404, "not_found", f"There is no such route. {advice}")


urlpatterns = [
    *routes(game=("games", GameViewSet)),
    path(
        "schema/",
        SchemaViewSet.as_view({"get": "document"}, query_class=SchemaQuery),
        name="schema",
    ),
    path("docs/", SchemaViewSet.as_view({"get": "browser"}), name="docs"),
    path("", RedirectView.as_view(url="docs/"), name="index"),
]
