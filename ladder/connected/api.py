"""The API's routes for connected bots: the protocol of their clients, and reading about them."""

from uuid import UUID

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.connected import serializers, services, sight
from ladder.connected.serializers import NewsSerializer, SeriesSerializer
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.roster.models import ConnectedBot
from ladder.tables.serializers import TableSerializer

RESULTS_SHOWN = 10
REFUSALS = errors(403, 409)
NEWS = {200: NewsSerializer, **REFUSALS}


@extend_schema(tags=["connected"])
class ConnectionViewSet(ViewSet):
    serializer_class = NewsSerializer
    lookup_value_converter = "uuid"
    ID = [OpenApiParameter("id", UUID, "path")]

    @extend_schema(
        "connect",
        request=serializers.NewConnectionSerializer,
        responses={201: serializers.ConnectionSerializer, **REFUSALS},
    )
    def create(self, request: Request) -> Response:
        """Connect a bot

        It takes over from any other client of that bot, with the matches in play.
        """
        body = self.body(serializers.NewConnectionSerializer)
        bot, took_over = services.connect(self.user, **body)
        made = {"bot": bot, "seconds": settings.CONNECTED_SECONDS, "took_over": took_over}
        answer = serializers.ConnectionSerializer(made, context=self.get_serializer_context())
        return Response(answer.data, 201)

    @extend_schema("poll", parameters=ID, request=serializers.PollSerializer, responses=NEWS)
    @action(["post"], detail=True)
    def poll(self, request: Request, pk: UUID) -> Response:
        """Ask for turns

        It answers at once. A bot is online for 30 seconds after any request of its client.
        """
        rated = self.body(serializers.PollSerializer)["rated"]
        return self.show(sight.news(services.bot_on(pk, self.user), rated=rated))

    @extend_schema("move", parameters=ID, request=serializers.MoveSerializer, responses=NEWS)
    @action(["post"], detail=True)
    def moves(self, request: Request, pk: UUID) -> Response:
        """Play a move

        It is safe to send again. An illegal action is 400, and may be replaced while the clock
        runs. A move that is too late is 409. The answer is as to a poll for no rated match.
        """
        bot = services.bot_on(pk, self.user)
        services.move(bot, **self.body(serializers.MoveSerializer))
        return self.show(sight.news(bot, rated=False))

    @extend_schema(
        "resign_match", parameters=ID, request=serializers.ResignationSerializer, responses=NEWS
    )
    @action(["post"], detail=True)
    def resign(self, request: Request, pk: UUID) -> Response:
        """Resign a match

        It is a loss, even before the first move. No match begins, so the client can leave.
        """
        bot = services.bot_on(pk, self.user)
        services.resign(bot, **self.body(serializers.ResignationSerializer))
        return self.show(sight.news(bot, rated=False, begins=False))

    @extend_schema("disconnect", parameters=ID, responses={204: None, **REFUSALS})
    def destroy(self, request: Request, pk: UUID) -> Response:
        """Go offline

        The clocks of its matches still run.
        """
        services.disconnect(services.bot_on(pk, self.user))
        return Response(status=204)


@extend_schema(tags=["connected"])
class ConnectedBotViewSet(ViewSet):
    queryset = ConnectedBot.objects.select_related("owner")
    serializer_class = serializers.ConnectedBotSerializer

    @extend_schema("list_connected_bots")
    def list(self, request: Request) -> Response:
        """List the connected bots"""
        return self.show_page(self.get_queryset())

    @extend_schema("get_connected_bot", responses=serializers.ConnectedBotInFullSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        """A connected bot, with its rating and latest results"""
        bot = self.get_object()
        bot.rating, bot.challenges = sight.rating(bot), sight.challenges(bot)
        bot.results = [sight.result(table, bot) for table in sight.ended(bot)[:RESULTS_SHOWN]]
        context = self.get_serializer_context()
        return Response(serializers.ConnectedBotInFullSerializer(bot, context=context).data)

    @extend_schema(
        "challenge_connected_bot",
        request=serializers.NewSeriesSerializer,
        responses={201: SeriesSerializer, **REFUSALS},
    )
    @action(["post"], detail=True, serializer_class=SeriesSerializer)
    def challenges(self, request: Request, pk: int) -> Response:
        """Challenge a connected bot

        It must be online. The matches change no rating.
        """
        bot, body = self.get_object(), self.body(serializers.NewSeriesSerializer)
        return self.show(sight.standing(services.challenge(self.user, bot, **body)), 201)

    @extend_schema("play_connected_bot", request=None, responses={201: TableSerializer, **REFUSALS})
    @action(["post"], detail=True, serializer_class=TableSerializer)
    def tables(self, request: Request, pk: int) -> Response:
        """Open a table against a connected bot

        It must be online. The house takes any other seats.
        """
        return self.show(services.open_table(self.user, self.get_object()).afresh(), 201)


urlpatterns = routes(
    connection=("connections", ConnectionViewSet),
    connected=("connected-bots", ConnectedBotViewSet),
)
