"""Bots, each with its versions."""

from django.db.models import Prefetch
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine import GAMES
from ladder.accounts.models import User
from ladder.api.games import RatingSerializer
from ladder.api.inputs import GameName, PageQuery, find
from ladder.api.outputs import Output, PageURL, page_of
from ladder.api.route import Operation, Route
from ladder.api.versions import VersionSerializer
from ladder.ratings.models import RatingPoint
from ladder.roster import services
from ladder.roster.models import Bot, Version

BOTS = Bot.objects.select_related("owner").prefetch_related(
    Prefetch("versions", Version.objects.select_related("rating").order_by("-number"))
)


class BotSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField(source="owner.username")
    game = GameName()
    disabled = serializers.BooleanField(help_text="Staff have stopped it from playing.")
    created = serializers.DateTimeField()
    url = PageURL()
    versions = VersionSerializer(many=True, help_text="The newest first.")

    example = {
        "id": 9,
        "name": "climber",
        "owner": "author",
        "game": GAMES[0],
        "disabled": False,
        "created": "2026-11-20T14:00:00Z",
        "url": "https://ladder.example.org/bots/9/",
        "versions": [VersionSerializer.example],
    }


class RatingPointSerializer(RatingSerializer):
    provisional = None  # type: ignore[assignment]
    at = serializers.DateTimeField()
    version_id = serializers.IntegerField()

    example = {"elo": 1590.2, "elo_low": 1521.7, "elo_high": 1658.7, "matches": 100}
    example |= {"at": "2026-12-01T09:31:00Z", "version_id": 12}


class BotQuery(PageQuery):
    game = GameName(required=False)
    owner = serializers.CharField(required=False, help_text="A username.")

    def validate_owner(self, username: str) -> str:
        if not User.objects.filter(username=username).exists():
            raise serializers.ValidationError("There is no user of that name.")
        return username


class Bots(Route):
    @Operation("list_bots", query=BotQuery, returns=page_of(BotSerializer))
    def get(self, request: Request) -> Response:
        """List bots"""
        bots = BOTS.all()
        if "game" in self.query:
            bots = bots.filter(game=self.query["game"])
        if "owner" in self.query:
            bots = bots.filter(owner__username=self.query["owner"])
        return self.page(bots, BotSerializer)


class OneBot(Route):
    @Operation("get_bot", returns=BotSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One bot"""
        return self.show(find(BOTS, pk), BotSerializer)


class History(Route):
    @Operation("list_rating_history", returns=page_of(RatingPointSerializer))
    def get(self, request: Request, pk: int) -> Response:
        """A bot's ratings over time

        For all of its versions, the oldest first.
        """
        points = RatingPoint.objects.of_bot(find(Bot.objects.all(), pk).pk)
        return self.listing(points, RatingPointSerializer)


class Withdraw(Route):
    @Operation("withdraw_bot", returns=BotSerializer, errors=[403])
    def post(self, request: Request, pk: int) -> Response:
        """Take your bot off the ladder

        Its active version goes to standby. Activate a version to bring it back.
        """
        services.withdraw(user=self.user, bot=find(Bot.objects.all(), pk))
        return self.show(find(BOTS, pk), BotSerializer)
