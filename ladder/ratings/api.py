"""The API's routes for leaderboards, of today and of past seasons."""

from typing import Any

from django.db.models import F
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request

from engine.registry import load_game, offered_names
from ladder.core.api.inputs import GameName, InputSerializer
from ladder.core.api.paging import ByOffset, PageQuery
from ladder.core.api.views import ViewSet, routes
from ladder.core.errors import Refused
from ladder.ratings.leaderboard import leaderboard, with_connected
from ladder.ratings.models import Season
from ladder.ratings.serializers import (
    LeaderboardQuery,
    LeaderboardRowSerializer,
    SeasonSerializer,
    TodaysLeaderboardQuery,
)

BOARD: dict[str, Any] = {
    "serializer_class": LeaderboardRowSerializer,
    "query_class": LeaderboardQuery,
    "pagination_class": ByOffset,
}
TODAYS_BOARD: dict[str, Any] = BOARD | {"query_class": TodaysLeaderboardQuery}
ROWS = LeaderboardRowSerializer(many=True)


class LeaderboardViewSet(ViewSet):
    lookup_field, lookup_value_converter = "game", "str"

    @extend_schema(
        "get_leaderboard",
        parameters=[OpenApiParameter("game", str, "path", enum=offered_names())],
        responses=ROWS,
    )
    @action(detail=True, **TODAYS_BOARD)
    def leaderboard(self, request: Request, game: str) -> HttpResponse:
        """A game's leaderboard

        One row for each active bot: the ranked ones by Elo or by score, then the provisional ones.
        """
        if game not in (games := offered_names()):
            message = f"There is no such game. Choose one of: {', '.join(games)}."
            raise Refused(message, code="not_found")
        rows = with_connected(load_game(game)) if self.query["connected"] else leaderboard(game)
        return self.show_table(rows, f"{game}-leaderboard.csv")


class SeasonFilter(InputSerializer):
    game = GameName(required=False)


class SeasonQuery(SeasonFilter, PageQuery):
    pass


@extend_schema_view(list=extend_schema("list_seasons", summary="List past seasons"))
class SeasonViewSet(ListModelMixin, ViewSet):
    queryset = Season.objects.all()
    serializer_class = SeasonSerializer
    list_query_class = SeasonQuery

    @extend_schema("get_standings", responses=ROWS)
    @action(detail=True, **BOARD)
    def standings(self, request: Request, pk: int) -> HttpResponse:
        """The leaderboard as a season closed"""
        season = self.get_object()
        rows = season.standings.order_by(F("rank").asc(nulls_last=True), "id")
        return self.show_table(list(rows), f"{season.game}-season-{pk}.csv")


urlpatterns = routes(game=("games", LeaderboardViewSet), season=("seasons", SeasonViewSet))
