"""Uploading a version, and what its owner can do with it."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from engine import GAMES
from ladder.api.games import RatingSerializer
from ladder.api.inputs import GameName, Input, OneOf, find
from ladder.api.outputs import Elo, Output, PageURL, page_of
from ladder.api.route import Operation, Route
from ladder.api.spreadsheet import saved_as
from ladder.core.api.errors import Problem
from ladder.ratings.leaderboard import rivals
from ladder.roster import services
from ladder.roster.models import NAME_LENGTH, Version
from ladder.submissions import checks
from ladder.submissions.services import upload

VERSIONS = Version.objects.select_related("bot__owner", "rating")


class VersionSerializer(Output):
    id = serializers.IntegerField()
    bot_id = serializers.IntegerField()
    name = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner.username")
    game = GameName(source="bot.game")
    number = serializers.IntegerField(help_text="1 for the bot's first upload, and so on.")
    status = OneOf(Version.Status.values)
    sha256 = serializers.CharField(help_text="Of its code, as logs name it.")
    published = serializers.BooleanField(help_text="Anyone may download its code.")
    created = serializers.DateTimeField()
    url = PageURL("bot", "The bot's page on the site.")
    rating = RatingSerializer(allow_null=True)
    message = serializers.CharField(
        required=False, help_text="For its owner alone: why it was rejected or sent to standby."
    )
    progress = serializers.CharField(
        required=False, help_text="For its owner alone, while checking. Not in a bot's `versions`."
    )

    example = {
        "id": 12,
        "bot_id": 9,
        "name": "climber",
        "owner": "author",
        "game": GAMES[0],
        "number": 3,
        "status": "active",
        "sha256": "9b74c9897bac770ffc029102a200c5de" * 2,
        "published": False,
        "created": "2026-12-01T09:30:00Z",
        "url": "https://ladder.example.org/bots/9/",
        "rating": RatingSerializer.example,
        "message": "",
    }

    def to_representation(self, instance: Version) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if instance.bot.owner_id != self.context["request"].user.pk:
            del shown["message"]
        elif instance.status == Version.Status.CHECKING and self.parent is None:
            shown["progress"] = checks.progress(instance)
        return shown


class RivalSerializer(Output):
    version_id = serializers.IntegerField()
    version_number = serializers.IntegerField()
    bot_id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField()
    elo = Elo(allow_null=True)
    wins = serializers.IntegerField(help_text="Matches won against this rival.")
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()

    example = {"version_id": 2, "version_number": 1, "bot_id": 2, "name": "greedy"}
    example |= {"owner": "house", "elo": 1500.0, "wins": 131, "draws": 0, "losses": 69}


class UploadSerializer(Input):
    game = GameName()
    name = serializers.CharField(help_text=f"The bot's name, of up to {NAME_LENGTH} characters.")
    file = serializers.FileField(
        allow_empty_file=True,
        help_text="A `.py` file or a `.zip`.",
        error_messages={"invalid": "Send a file here, not text. With curl: -F file=@bot.py"},
    )
    standby = serializers.BooleanField(default=False, help_text="Do not make it the active one.")

    example = {"game": GAMES[0], "name": "climber", "file": "def act(turn): ...", "standby": False}


class Upload(Route):
    parser_classes = [MultiPartParser]

    @Operation(
        "upload_version",
        body=UploadSerializer,
        returns={200: VersionSerializer, 201: VersionSerializer},
        errors=[403, 409],
    )
    def post(self, request: Request) -> Response:
        """Upload a version

        Makes the bot if you have none of that name. Poll the version until its status is no
        longer `checking`. Code that the bot already has gives 200, with that version.
        """
        file = self.body.pop("file")
        version, is_new = upload(owner=self.user, filename=file.name, data=file.read(), **self.body)
        return self.show(find(VERSIONS, version.pk), VersionSerializer, 201 if is_new else 200)


class OneVersion(Route):
    @Operation("get_version", returns=VersionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One version"""
        return self.show(find(VERSIONS, pk), VersionSerializer)


class Activate(Route):
    @Operation("activate_version", returns=VersionSerializer, errors=[403, 409])
    def post(self, request: Request, pk: int) -> Response:
        """Make your version the active one

        It must have passed its check. The bot's active version goes to standby.
        """
        services.activate(user=self.user, version=find(VERSIONS, pk))
        return self.show(find(VERSIONS, pk), VersionSerializer)


class Publish(Route):
    @Operation("publish_version", returns=VersionSerializer, errors=[403])
    def post(self, request: Request, pk: int) -> Response:
        """Let anyone download your version's code"""
        return self._set(pk, published=True)

    @Operation("unpublish_version", returns=VersionSerializer, errors=[403])
    def delete(self, request: Request, pk: int) -> Response:
        """Make your version's code private again"""
        return self._set(pk, published=False)

    def _set(self, pk: int, *, published: bool) -> Response:
        version = find(VERSIONS, pk)
        services.publish(user=self.user, version=version, published=published)
        return self.show(version, VersionSerializer)


class Code(Route):
    @Operation(
        "download_code", returns={(200, "application/zip"): OpenApiTypes.BINARY}, errors=[403, 410]
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        """Download a version's code

        For its owner, or for anyone once it is published. The zip can be uploaded as it is.
        """
        version = find(VERSIONS, pk)
        if not version.published and version.bot.owner_id != self.user.pk:
            raise Problem("forbidden", f"The owner of {version} has not published its code.")
        code = version.code()
        if code is None:
            raise Problem("gone", "This code went with its owner's account.")
        headers = saved_as(f"version-{pk}.zip")
        return HttpResponse(bytes(code.archive), content_type="application/zip", headers=headers)


class Rivals(Route):
    @Operation("list_rivals", returns=page_of(RivalSerializer))
    def get(self, request: Request, pk: int) -> Response:
        """A version's rated results against each rival

        The most played come first.
        """
        return self.listing(rivals(find(VERSIONS, pk).pk), RivalSerializer)
