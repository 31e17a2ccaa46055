"""The API's routes for bots and versions."""

from django.db.models import Prefetch
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.accounts import may
from ladder.accounts.models import User
from ladder.accounts.services import owner_named
from ladder.core.api.inputs import GameName, InputSerializer
from ladder.core.api.paging import OnePage, PageQuery
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.core.arrival import arrival_of
from ladder.core.errors import Refused
from ladder.core.spreadsheet import saved_as
from ladder.ratings import leaderboard
from ladder.ratings.models import RatingPoint
from ladder.ratings.serializers import RatingPointSerializer, RivalSerializer
from ladder.roster import services as roster
from ladder.roster.models import Bot, Version
from ladder.submissions import services
from ladder.submissions.serializers import (
    BotSerializer,
    RenameSerializer,
    UploadSerializer,
    VersionSerializer,
)


def check_is_user(username: str) -> None:
    if not User.objects.filter(username__iexact=username).exists():
        raise serializers.ValidationError("There is no user of that name.")


class BotFilter(InputSerializer):
    game = GameName(required=False)
    owner = serializers.CharField(
        source="owner__username__iexact",
        required=False,
        validators=[check_is_user],
        help_text="A username.",
    )


class BotQuery(BotFilter, PageQuery):
    pass


@extend_schema_view(
    list=extend_schema("list_bots", summary="List bots"),
    retrieve=extend_schema("get_bot", summary="One bot"),
)
class BotViewSet(ListModelMixin, RetrieveModelMixin, ViewSet):
    queryset = Bot.objects.select_related("owner").prefetch_related(
        Prefetch("versions", Version.objects.select_related("rating").order_by("-number"))
    )
    serializer_class = BotSerializer
    list_query_class = BotQuery

    @extend_schema("list_rating_history", responses=RatingPointSerializer(many=True))
    @action(detail=True, serializer_class=RatingPointSerializer, pagination_class=OnePage)
    def history(self, request: Request, pk: int) -> Response:
        """A bot's ratings over time

        For all of its versions, the oldest first.
        """
        return self.show_page(RatingPoint.objects.of_bot(self.get_object().pk))

    @extend_schema("withdraw_bot", responses={200: BotSerializer, **errors(403)})
    @action(["post"], detail=True)
    def withdraw(self, request: Request, pk: int) -> Response:
        """Take your bot off the ladder

        Its active version goes to standby. Activate a version to bring it back.
        """
        roster.withdraw(user=self.user, bot=self.get_object())
        return self.show(self.get_object())

    @extend_schema(
        "rename_bot", request=RenameSerializer, responses={200: BotSerializer, **errors(403, 409)}
    )
    @action(["post"], detail=True)
    def rename(self, request: Request, pk: int) -> Response:
        """Rename your bot

        It keeps its id, versions, ratings and matches.
        """
        roster.rename(user=self.user, bot=self.get_object(), **self.body(RenameSerializer))
        return self.show(self.get_object())


@extend_schema_view(retrieve=extend_schema("get_version", summary="One version"))
class VersionViewSet(RetrieveModelMixin, ViewSet):
    queryset = Version.objects.select_related("bot__owner", "rating")
    serializer_class = VersionSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(
        "upload_version",
        request=UploadSerializer,
        responses={200: VersionSerializer, 201: VersionSerializer, **errors(403, 409)},
    )
    def create(self, request: Request) -> Response:
        """Upload a version

        Makes the bot if you have none of that name, in any capitals. Poll the version until its
        status is no longer `checking`. Code that the bot already has gives 200, with that version,
        which is checked again if it was rejected.
        """
        terms = self.body(UploadSerializer)
        file = terms.pop("file")
        owner = owner_named(self.user, terms.pop("owner", None))
        receipt = services.upload(
            owner=owner, filename=file.name, data=file.read(), arrived=arrival_of(request), **terms
        )
        return self.show(self.queryset.get(pk=receipt.version.pk), 201 if receipt.new else 200)

    @extend_schema("activate_version", responses={200: VersionSerializer, **errors(403, 409)})
    @action(["post"], detail=True)
    def activate(self, request: Request, pk: int) -> Response:
        """Make your version the active one

        It must have passed its check. The bot's active version goes to standby.
        """
        roster.activate(user=self.user, version=self.get_object())
        return self.show(self.get_object())

    @extend_schema("publish_version", responses={200: VersionSerializer, **errors(403)})
    @action(["post"], detail=True)
    def publish(self, request: Request, pk: int) -> Response:
        """Let anyone download your version's code"""
        roster.publish(user=self.user, version=self.get_object(), published=True)
        return self.show(self.get_object())

    @extend_schema("unpublish_version", responses={200: VersionSerializer, **errors(403)})
    @publish.mapping.delete
    def unpublish(self, request: Request, pk: int) -> Response:
        """Make your version's code private again"""
        roster.publish(user=self.user, version=self.get_object(), published=False)
        return self.show(self.get_object())

    @extend_schema(
        "download_code",
        responses={(200, "application/zip"): OpenApiTypes.BINARY, **errors(403, 410)},
    )
    @action(detail=True)
    def code(self, request: Request, pk: int) -> HttpResponse:
        """Download a version's code

        For its owner, or for anyone once it is published. The zip can be uploaded as it is.
        """
        version = self.get_object()
        if not may.read_code(request.user, version.bot.owner_id, published=version.published):
            if not request.user.is_authenticated:
                self.permission_denied(request)
            raise Refused(f"The owner of {version} has not published its code.", code="forbidden")
        code = version.code()
        if code is None:
            raise Refused("This code went with its owner's account.", code="gone")
        headers = saved_as(f"version-{pk}.zip")
        return HttpResponse(bytes(code.archive), content_type="application/zip", headers=headers)

    @extend_schema("list_rivals", responses=RivalSerializer(many=True))
    @action(detail=True, serializer_class=RivalSerializer, pagination_class=OnePage)
    def rivals(self, request: Request, pk: int) -> Response:
        """A version's rated results against each rival

        The most played come first.
        """
        return self.show_page(leaderboard.rivals(self.get_object()))


urlpatterns = routes(bot=("bots", BotViewSet), version=("versions", VersionViewSet))
