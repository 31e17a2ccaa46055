"""Tournaments and their entries."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.api.inputs import FormatQuery, find
from ladder.api.outputs import page_of
from ladder.api.route import Operation, Route
from ladder.api.spreadsheet import csv_response
from ladder.api.tournaments_shapes import (
    ActiveBotsSerializer,
    EntrySerializer,
    NewEntrySerializer,
    NewTournamentSerializer,
    TermsSerializer,
    TournamentQuery,
    TournamentSerializer,
    TournamentStandingSerializer,
    TournamentSummarySerializer,
)
from ladder.tournaments import entries, services
from ladder.tournaments.models import Entry, Tournament
from ladder.tournaments.overview import Overview

TOURNAMENTS = Tournament.objects.select_related("organiser")
REFUSALS = [403, 409]


class Tournaments(Route):
    @Operation(
        "list_tournaments", query=TournamentQuery, returns=page_of(TournamentSummarySerializer)
    )
    def get(self, request: Request) -> Response:
        """List tournaments"""
        filters = {name: self.query[name] for name in ("game", "status") if name in self.query}
        return self.page(TOURNAMENTS.filter(**filters), TournamentSummarySerializer)

    @Operation(
        "create_tournament",
        body=NewTournamentSerializer,
        returns={201: TournamentSerializer},
        errors=[403],
    )
    def post(self, request: Request) -> Response:
        """Create a tournament

        For staff, and users who have been given the permission. Its matches change no rating.
        """
        return self.show(
            services.create(organiser=self.user, **self.body), TournamentSerializer, 201
        )


class OneTournament(Route):
    @Operation("get_tournament", returns=TournamentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One tournament, with its entries, standings and series"""
        return self.show(find(TOURNAMENTS, pk), TournamentSerializer)


class Standings(Route):
    @Operation(
        "get_tournament_standings", query=FormatQuery, returns=page_of(TournamentStandingSerializer)
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A tournament's standings, all on one page"""
        standings = Overview(find(TOURNAMENTS, pk)).standings
        if not self.wants_csv:
            return self.listing(standings, TournamentStandingSerializer)
        return csv_response(
            f"tournament-{pk}-standings.csv",
            list(TournamentStandingSerializer().fields),
            self.rows(standings, TournamentStandingSerializer),
        )


class Edit(Route):
    @Operation(
        "edit_tournament", body=TermsSerializer, returns=TournamentSerializer, errors=REFUSALS
    )
    def post(self, request: Request, pk: int) -> Response:
        """Change a tournament's terms before its start

        Whatever you leave out stays as it is.
        """
        tournament = find(TOURNAMENTS, pk)
        services.amend(user=self.user, tournament=tournament, **self.body)
        return self.show(tournament, TournamentSerializer)


class Start(Route):
    @Operation("start_tournament", returns=TournamentSerializer, errors=REFUSALS)
    def post(self, request: Request, pk: int) -> Response:
        """Start a tournament now

        This closes the entries and seeds them from the ladder.
        """
        tournament = find(TOURNAMENTS, pk)
        services.start(user=self.user, tournament=tournament)
        return self.show(tournament, TournamentSerializer)


class Cancel(Route):
    @Operation("cancel_tournament", returns=TournamentSerializer, errors=REFUSALS)
    def post(self, request: Request, pk: int) -> Response:
        """Cancel a tournament

        The matches that it has played stay.
        """
        tournament = find(TOURNAMENTS, pk)
        services.cancel(user=self.user, tournament=tournament)
        return self.show(tournament, TournamentSerializer)


class Retry(Route):
    @Operation("retry_tournament", returns=TournamentSerializer, errors=REFUSALS)
    def post(self, request: Request, pk: int) -> Response:
        """Retry the pairs that hold a round up

        They are those that failed on our side, or that staff cancelled.
        """
        tournament = find(TOURNAMENTS, pk)
        services.retry(user=self.user, tournament=tournament)
        return self.show(tournament, TournamentSerializer)


class Entries(Route):
    @Operation("enter", body=NewEntrySerializer, returns={201: EntrySerializer}, errors=REFUSALS)
    def post(self, request: Request, pk: int) -> Response:
        """Enter a version in a tournament"""
        entry = entries.enter(user=self.user, tournament=find(TOURNAMENTS, pk), **self.body)
        return self.show(entry, EntrySerializer, 201)


class ActiveBots(Route):
    @Operation(
        "enter_active_bots",
        body=ActiveBotsSerializer,
        returns=TournamentSerializer,
        errors=REFUSALS,
    )
    def post(self, request: Request, pk: int) -> Response:
        """Enter every active bot of the game

        For the organiser. A bot that already has an entry keeps it.
        """
        tournament = find(TOURNAMENTS, pk)
        entries.enter_active_bots(user=self.user, tournament=tournament, **self.body)
        return self.show(tournament, TournamentSerializer)


class OneEntry(Route):
    @Operation("change_entry", body=NewEntrySerializer, returns=EntrySerializer, errors=REFUSALS)
    def post(self, request: Request, pk: int, entry: int) -> Response:
        """Put another version in an entry's place"""
        found = _entry(pk, entry)
        entries.change(user=self.user, entry=found, **self.body)
        return self.show(found, EntrySerializer)

    @Operation("withdraw_entry", returns={204: None}, errors=REFUSALS)
    def delete(self, request: Request, pk: int, entry: int) -> Response:
        """Withdraw an entry before the start"""
        entries.withdraw(user=self.user, entry=_entry(pk, entry))
        return Response(status=204)


def _entry(tournament: int, entry: int) -> Entry:
    return find(find(TOURNAMENTS, tournament).entries.all(), entry)


urlpatterns = [
    path("", Tournaments.as_view()),
    path("<int:pk>/", OneTournament.as_view()),
    path("<int:pk>/standings/", Standings.as_view(), name="tournament-standings"),
    path("<int:pk>/edit/", Edit.as_view()),
    path("<int:pk>/start/", Start.as_view()),
    path("<int:pk>/cancel/", Cancel.as_view()),
    path("<int:pk>/retry/", Retry.as_view()),
    path("<int:pk>/entries/", Entries.as_view()),
    path("<int:pk>/entries/active/", ActiveBots.as_view()),
    path("<int:pk>/entries/<int:entry>/", OneEntry.as_view()),
]
