"""Games, their leaderboards, and the leaderboards of past seasons."""

from collections.abc import Sequence

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine import GAMES, load_game
from ladder.api.inputs import FormatQuery, GameName, PageQuery, Whole, find
from ladder.api.outputs import Elo, Output, page_of
from ladder.api.route import Operation, Route
from ladder.api.spreadsheet import csv_response
from ladder.core.api.errors import Problem
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Season


class GameSerializer(Output):
    name = GameName()
    title = serializers.CharField()
    summary = serializers.CharField()
    rules = serializers.IntegerField(help_text="The version of the rules that new matches use.")

    example = {
        key: getattr(load_game(GAMES[0]), key) for key in ("name", "title", "summary", "rules")
    }


class RatingSerializer(Output):
    elo = Elo()
    elo_low = Elo(help_text="The low end of the 95% interval.")
    elo_high = Elo(help_text="The high end of the 95% interval.")
    matches = serializers.IntegerField(help_text="Rated matches played.")
    provisional = serializers.BooleanField(help_text="There is too little evidence for a rank.")

    example = {
        "elo": 1612.4,
        "elo_low": 1588.0,
        "elo_high": 1636.8,
        "matches": 840,
        "provisional": False,
    }


class PlaceSerializer(Output):
    rank = serializers.IntegerField(allow_null=True, help_text="Null while provisional.")
    bot_id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField()
    version_id = serializers.IntegerField()
    version_number = serializers.IntegerField()


class LeaderboardRowSerializer(PlaceSerializer, RatingSerializer):
    example = {
        "rank": 1,
        "bot_id": 9,
        "name": "climber",
        "owner": "author",
        "version_id": 12,
        "version_number": 3,
        **RatingSerializer.example,
    }


class SeasonSerializer(Output):
    id = serializers.IntegerField()
    game = GameName()
    name = serializers.CharField()
    closed = serializers.DateTimeField(source="closed_at")

    example = {"id": 1, "game": GAMES[0], "name": "Autumn", "closed": "2026-12-18T17:00:00Z"}


class LeaderboardQuery(FormatQuery):
    limit = Whole(1, 1000, default=1000, help_text="The most rows on a page. CSV has all rows.")
    offset = Whole(0, default=0, help_text="Rows to skip. `next` sets it.")


class SeasonQuery(PageQuery):
    game = GameName(required=False)


class Games(Route):
    @Operation("list_games", returns=page_of(GameSerializer))
    def get(self, request: Request) -> Response:
        """List the games"""
        return self.listing([load_game(game) for game in GAMES], GameSerializer)


class Leaderboard(Route):
    @Operation("get_leaderboard", query=LeaderboardQuery, returns=page_of(LeaderboardRowSerializer))
    def get(self, request: Request, game: str) -> HttpResponse:
        """A game's leaderboard

        One row for each active bot: the ranked ones by Elo, then the provisional ones.
        """
        if game not in GAMES:
            raise Problem("not_found", f"There is no such game. Choose one of: {', '.join(GAMES)}.")
        return _board(self, leaderboard(game), f"{game}-leaderboard.csv")


class Seasons(Route):
    @Operation("list_seasons", query=SeasonQuery, returns=page_of(SeasonSerializer))
    def get(self, request: Request) -> Response:
        """List past seasons"""
        seasons = Season.objects.all()
        if "game" in self.query:
            seasons = seasons.filter(game=self.query["game"])
        return self.page(seasons, SeasonSerializer)


class SeasonStandings(Route):
    @Operation("get_standings", query=LeaderboardQuery, returns=page_of(LeaderboardRowSerializer))
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The leaderboard as a season closed"""
        season = find(Season.objects.all(), pk)
        return _board(self, list(season.standings.all()), f"{season.game}-season-{pk}.csv")


def _board(route: Route, rows: Sequence[object], filename: str) -> HttpResponse:
    row = LeaderboardRowSerializer
    if route.wants_csv:
        return csv_response(filename, list(row().fields), route.rows(rows, row))
    start = route.query["offset"]
    end = start + route.query["limit"]
    return route.listing(rows[start:end], row, offset=end if end < len(rows) else None)
