"""The API's routes for tournaments and their entries."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.core.api.inputs import FormatQuery, GameName, InputSerializer, OneOf, find
from ladder.core.api.paging import OnePage, PageQuery
from ladder.core.api.schema import errors
from ladder.core.api.views import ViewSet, routes
from ladder.tournaments import entries, services
from ladder.tournaments.models import Tournament
from ladder.tournaments.overview import Overview
from ladder.tournaments.serializers import (
    ActiveBotsSerializer,
    EntrySerializer,
    NewEntrySerializer,
    NewTournamentSerializer,
    TermsSerializer,
    TournamentSerializer,
    TournamentStandingSerializer,
    TournamentSummarySerializer,
)

REFUSALS = errors(403, 409)
CHANGED = {200: TournamentSerializer, **REFUSALS}


class TournamentFilter(InputSerializer):
    game = GameName(required=False)
    status = OneOf(Tournament.Status.values, required=False)


class TournamentQuery(TournamentFilter, PageQuery):
    pass


@extend_schema_view(
    list=extend_schema("list_tournaments", summary="List tournaments"),
    retrieve=extend_schema(
        "get_tournament", summary="One tournament, with its entries, standings and series"
    ),
)
class TournamentViewSet(ListModelMixin, RetrieveModelMixin, ViewSet):
    queryset = Tournament.objects.select_related("organiser")
    serializer_class = TournamentSerializer
    list_query_class = TournamentQuery

    def get_serializer_class(self) -> Any:
        return TournamentSummarySerializer if self.action == "list" else self.serializer_class

    @extend_schema(
        "create_tournament",
        request=NewTournamentSerializer,
        responses={201: TournamentSerializer, **errors(403)},
    )
    def create(self, request: Request) -> Response:
        """Create a tournament

        For staff, and users who have been given the permission. Its matches change no rating.
        """
        terms = self.body(NewTournamentSerializer)
        return self.show(services.create(organiser=self.user, **terms), 201)

    @extend_schema("get_tournament_standings", responses=TournamentStandingSerializer(many=True))
    @action(
        detail=True,
        serializer_class=TournamentStandingSerializer,
        query_class=FormatQuery,
        pagination_class=OnePage,
    )
    def standings(self, request: Request, pk: int) -> HttpResponse:
        """A tournament's standings, all on one page"""
        standings = Overview(self.get_object()).standings
        return self.show_table(standings, f"tournament-{pk}-standings.csv")

    @extend_schema("edit_tournament", request=TermsSerializer, responses=CHANGED)
    @action(["post"], detail=True)
    def edit(self, request: Request, pk: int) -> Response:
        """Change a tournament's terms before its start

        Whatever you leave out stays as it is.
        """
        terms = self.body(TermsSerializer)
        services.amend(user=self.user, tournament=self.get_object(), **terms)
        return self.show(self.get_object())

    @extend_schema("start_tournament", responses=CHANGED)
    @action(["post"], detail=True)
    def start(self, request: Request, pk: int) -> Response:
        """Start a tournament now

        This closes the entries and seeds them from the ladder.
        """
        services.start(user=self.user, tournament=self.get_object())
        return self.show(self.get_object())

    @extend_schema("cancel_tournament", responses=CHANGED)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel a tournament

        The matches that it has played stay.
        """
        services.cancel(user=self.user, tournament=self.get_object())
        return self.show(self.get_object())

    @extend_schema("retry_tournament", responses=CHANGED)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: int) -> Response:
        """Retry the pairs that hold a round up

        They are those that failed on our side, or that staff cancelled.
        """
        services.retry(user=self.user, tournament=self.get_object())
        return self.show(self.get_object())

    @extend_schema(
        "enter", request=NewEntrySerializer, responses={201: EntrySerializer, **REFUSALS}
    )
    @action(["post"], detail=True, url_path="entries", serializer_class=EntrySerializer)
    def enter(self, request: Request, pk: int) -> Response:
        """Enter a version in a tournament"""
        terms = self.body(NewEntrySerializer)
        return self.show(entries.enter(user=self.user, tournament=self.get_object(), **terms), 201)

    @extend_schema("enter_active_bots", request=ActiveBotsSerializer, responses=CHANGED)
    @action(["post"], detail=True, url_path="entries/active")
    def enter_active_bots(self, request: Request, pk: int) -> Response:
        """Enter every active bot of the game

        For the organiser. A bot that already has an entry keeps it. Each owner's best bots are
        entered, up to `entries_per_user`.
        """
        terms = self.body(ActiveBotsSerializer)
        entries.enter_active_bots(user=self.user, tournament=self.get_object(), **terms)
        return self.show(self.get_object())

    @extend_schema(
        "change_entry", request=NewEntrySerializer, responses={200: EntrySerializer, **REFUSALS}
    )
    @action(["post"], detail=True, url_path="entries/<int:entry>", serializer_class=EntrySerializer)
    def change_entry(self, request: Request, pk: int, entry: int) -> Response:
        """Put another version in an entry's place"""
        terms = self.body(NewEntrySerializer)
        found = find(self.get_object().entries.all(), entry)
        entries.change(user=self.user, entry=found, **terms)
        return self.show(found)

    @extend_schema("withdraw_entry", responses={204: None, **REFUSALS})
    @change_entry.mapping.delete
    def withdraw_entry(self, request: Request, pk: int, entry: int) -> Response:
        """Withdraw an entry before the start"""
        entries.withdraw(user=self.user, entry=find(self.get_object().entries.all(), entry))
        return Response(status=204)


urlpatterns = routes(tournament=("tournaments", TournamentViewSet))
