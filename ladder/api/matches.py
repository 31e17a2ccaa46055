"""Matches and their results. No seed is shown here: only a finished log has one."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine import GAMES
from ladder.api.inputs import FormatQuery, GameName, Id, Input, OneOf, PageQuery, find
from ladder.api.outputs import Output, PageURL, WordOrNull, page_of
from ladder.api.route import Operation, Route
from ladder.api.spreadsheet import CSV, csv_chunks, saved_as
from ladder.api.streaming import long_download
from ladder.challenges.models import Challenge
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Kind, Match, Series, Status
from ladder.roster.models import Bot, Version
from ladder.tournaments.models import Tournament

KINDS = [kind for kind in Kind.values if kind != Kind.CHECK]
CSV_BATCH = 500


class PlayerSerializer(Output):
    version_id = serializers.IntegerField(source="pk")
    version_number = serializers.IntegerField(source="number")
    bot_id = serializers.IntegerField()
    name = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner.username")

    example = {"version_id": 12, "version_number": 3, "bot_id": 9}
    example |= {"name": "climber", "owner": "author"}


RIVAL = {"version_id": 2, "version_number": 1, "bot_id": 2, "name": "greedy", "owner": "house"}


class SeatSerializer(PlayerSerializer):
    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance.version)


class MatchSerializer(Output):
    id = serializers.IntegerField()
    game = GameName()
    kind = OneOf(KINDS)
    status = OneOf(Status.values)
    pair = serializers.IntegerField(source="pair_id", help_text="Its twin has the same number.")
    players = SeatSerializer(many=True, source="seats", help_text="Seat 0, then seat 1.")
    winner = serializers.IntegerField(allow_null=True, help_text="A seat; null if there is none.")
    reason = WordOrNull(help_text="Why it ended; null until it has.")
    detail = WordOrNull(help_text="A sentence on a forfeit or a turn limit.")
    steps = serializers.IntegerField()
    sequence = serializers.IntegerField(allow_null=True, help_text="Its place among all results.")
    finished = serializers.DateTimeField(allow_null=True)
    url = PageURL()

    example = {
        "id": 501,
        "game": GAMES[0],
        "kind": "ladder",
        "status": "finished",
        "pair": 260,
        "players": [PlayerSerializer.example, RIVAL],
        "winner": 0,
        "reason": "timeout",
        "detail": "Seat 1 ran out of time.",
        "steps": 212,
        "sequence": 497,
        "finished": "2026-12-01T09:30:12.500000Z",
        "url": "https://ladder.example.org/matches/501/",
    }


class MatchFilterQuery(Input):
    game = GameName(required=False)
    status = OneOf(Status.values, required=False)
    kind = OneOf(KINDS, required=False)
    bot = Id(Bot.objects.all(), required=False)
    version = Id(Version.objects.all(), required=False)
    tournament = Id(Tournament.objects.all(), required=False)
    challenge = Id(Challenge.objects.all(), required=False)
    series = Id(Series.objects.all(), required=False, help_text="As in the site's `/matches/`.")


class MatchQuery(MatchFilterQuery, PageQuery, FormatQuery):
    pass


def match_filter(query: Mapping[str, Any]) -> MatchFilter:
    given = {field.name: query.get(field.name) for field in fields(MatchFilter)}
    return MatchFilter(**{name: getattr(value, "pk", value) for name, value in given.items()})


class Matches(Route):
    @Operation("list_matches", query=MatchQuery, returns=page_of(MatchSerializer))
    def get(self, request: Request) -> HttpResponseBase:
        """List matches

        The newest first. CSV is not paged: it has every match that passes the filters.
        """
        wanted, before = match_filter(self.query), self.query.get("before")
        if self.wants_csv:
            chunks = csv_chunks(_csv_columns(), self._csv_batches(wanted, before))
            return long_download(request, chunks, CSV, saved_as("matches.csv"))
        page = wanted.page(size=self.query["limit"], before=before)
        return self.listing(page.matches, MatchSerializer, before=page.next_before)

    def _csv_batches(self, wanted: MatchFilter, before: int | None) -> Iterator[list[Any]]:
        while True:
            page = wanted.page(size=CSV_BATCH, before=before)
            yield [_flat(row) for row in self.rows(page.matches, MatchSerializer)]
            if (before := page.next_before) is None:
                return


class OneMatch(Route):
    @Operation("get_match", returns=MatchSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One match"""
        return self.show(find(Match.objects.with_players(), pk), MatchSerializer)


def _csv_columns() -> list[str]:
    return list(_flat(MatchSerializer.example))


def _flat(match: Mapping[str, Any]) -> dict[str, object]:
    seats = {
        f"seat{seat}_{name}": value
        for seat, player in enumerate(match["players"])
        for name, value in player.items()
    }
    return {name: value for name, value in match.items() if name != "players"} | seats
