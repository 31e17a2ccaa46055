"""What the API takes and gives of matches. No seed is here: only a finished log has one."""

from typing import Any

from rest_framework import serializers

from engine.outcome import FORFEITS
from engine.state import MOST_SEATS
from ladder.core.api.inputs import FormatQuery, GameName, Id, InputSerializer, OneOf, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL, WordOrNull
from ladder.core.api.paging import PageQuery
from ladder.matches.listing import Result
from ladder.matches.models import KINDS_OF_MATCH, Kind, Match, Series, Status, contest_model
from ladder.roster.models import Bot, Version
from ladder.roster.serializers import RIVAL, PlayerSerializer

KINDS = [kind.value for kind in KINDS_OF_MATCH]
MOST_LOGS = 10_000


class SeatSerializer(PlayerSerializer):
    # A `Player` has these fields under the same names.
    def to_representation(self, instance: Any) -> dict[str, Any]:
        return {name: getattr(instance, name) for name in self.example}


class FinishSerializer(OutputSerializer):
    place = serializers.IntegerField(help_text="From 1. Ties share one, and forfeits come last.")
    score = serializers.FloatField(allow_null=True, help_text="Null if the rules give none.")
    forfeit = WordOrNull(help_text="Why it forfeited, if it did.")
    counts = serializers.BooleanField(
        help_text="False if the game is ranked by score and a rival forfeited."
    )


class MatchSerializer(OutputSerializer):
    id = serializers.IntegerField()
    game = GameName()
    kind = OneOf(KINDS)
    status = OneOf(Status.values)
    pair = serializers.IntegerField(source="pair_id", help_text="Shared by one seed's matches.")
    players = SeatSerializer(many=True, help_text="One for each seat, from seat 0.")
    winner = serializers.IntegerField(allow_null=True, help_text="The one seat on top, or null.")
    reason = WordOrNull(help_text="Why it ended; null until it has.")
    detail = WordOrNull(help_text="A sentence on a forfeit or a turn limit.")
    steps = serializers.IntegerField()
    sequence = serializers.IntegerField(allow_null=True, help_text="Its place among all results.")
    finished = serializers.DateTimeField(allow_null=True)
    url = PageURL()
    finishes = FinishSerializer(many=True, help_text="One for each seat; empty until it has ended.")

    example = {
        "id": 501,
        "game": EXAMPLE_GAME,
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
        "finishes": [
            {"place": 1, "score": None, "forfeit": None, "counts": True},
            {"place": 2, "score": None, "forfeit": "timeout", "counts": True},
        ],
    }


class PlayedGameName(GameName):
    """Also a game that the site has lost, whose matches stay."""

    def to_internal_value(self, data: Any) -> Any:
        return data if Match.objects.has_game(data) else super().to_internal_value(data)


class MatchFilterQuery(InputSerializer):
    game = PlayedGameName(required=False)
    status = OneOf(Status.values, required=False)
    kind = OneOf(KINDS, required=False)
    bot = Id(Bot.objects.all(), required=False)
    version = Id(Version.objects.all(), required=False)
    rival = Id(
        Bot.objects.all(),
        required=False,
        help_text="With `bot` or `version`: a bot in another seat.",
    )
    rival_version = Id(
        Version.objects.all(),
        required=False,
        help_text="With `bot` or `version`: a version in another seat.",
    )
    result = OneOf(
        Result.values,
        required=False,
        help_text="With `bot` or `version`: how it went for that one, against the rival if given.",
    )
    place = Whole(1, MOST_SEATS, required=False, help_text="With `bot` or `version`: its place.")
    forfeit = OneOf(
        list(FORFEITS), required=False, help_text="With `bot` or `version`: why it forfeited."
    )
    reason = serializers.CharField(max_length=20, required=False, help_text="Why it ended.")
    tournament = Id(contest_model(Kind.TOURNAMENT)._default_manager.all(), required=False)
    challenge = Id(contest_model(Kind.CHALLENGE)._default_manager.all(), required=False)
    series = Id(Series.objects.all(), required=False, help_text="As in the site's `/matches/`.")


class MatchQuery(MatchFilterQuery, PageQuery, FormatQuery):
    pass


class ExportQuery(MatchFilterQuery):
    after = Whole(0, default=0, help_text="The `sequence` of the last log that you have.")
    limit = Whole(1, MOST_LOGS, default=MOST_LOGS, help_text="The most logs to send.")


class PrintSerializer(OutputSerializer):
    step = serializers.IntegerField(help_text="An index into the log's `steps`.")
    text = serializers.CharField()


class SeatOutputSerializer(OutputSerializer):
    seat = serializers.IntegerField()
    prints = PrintSerializer(many=True)
    error = serializers.CharField(help_text="Why it forfeited, with its traceback; else empty.")

    example = {"seat": 0, "prints": [{"step": 4, "text": "risk 0.31\n"}], "error": ""}
