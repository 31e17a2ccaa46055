"""The API's routes for challenges."""

from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.challenges import services
from ladder.challenges.models import Challenge
from ladder.challenges.serializers import (
    ChallengeSerializer,
    ChallengeSummarySerializer,
    NewChallengeSerializer,
)
from ladder.core.api.inputs import Id, InputSerializer, OneOf
from ladder.core.api.outputs import OutputSerializer
from ladder.core.api.paging import PageQuery
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.roster.models import Bot


class ChallengeFilter(InputSerializer):
    status = OneOf(Challenge.Status.values, required=False)
    bot = Id(Bot.objects.all(), required=False, help_text="A bot on either side.")


class ChallengeQuery(ChallengeFilter, PageQuery):
    pass


@extend_schema_view(
    list=extend_schema("list_challenges", summary="List challenges"),
    retrieve=extend_schema("get_challenge", summary="One challenge, with the challenger's lead"),
)
class ChallengeViewSet(ListModelMixin, RetrieveModelMixin, ViewSet):
    queryset = Challenge.objects.with_score()
    list_query_class = ChallengeQuery

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if bot := self.query.pop("bot", None):
            queryset = queryset.filter(Q(version__bot=bot) | Q(opponent__bot=bot))
        return super().filter_queryset(queryset)

    def get_serializer_class(self) -> type[OutputSerializer]:
        return ChallengeSummarySerializer if self.action == "list" else ChallengeSerializer

    @extend_schema(
        "start_challenge",
        request=NewChallengeSerializer,
        responses={201: ChallengeSerializer, **errors(403, 409)},
    )
    def create(self, request: Request) -> Response:
        """Start a challenge

        Its matches change no rating.
        """
        challenge = services.start(challenger=self.user, **self.body(NewChallengeSerializer))
        return self.show(self.queryset.get(pk=challenge.pk), 201)

    @extend_schema("cancel_challenge", responses={200: ChallengeSerializer, **errors(403, 409)})
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel your challenge

        The matches that it has played stay. Staff can cancel any challenge.
        """
        services.cancel(user=self.user, challenge=self.get_object())
        return self.show(self.get_object())


urlpatterns = routes(challenge=("challenges", ChallengeViewSet))
