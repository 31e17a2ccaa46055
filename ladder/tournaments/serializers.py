"""What the API takes and gives of tournaments."""

from typing import Any

from rest_framework import serializers

from ladder.core.api.inputs import GameName, Id, InputSerializer, OneOf, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL, WordOrNull
from ladder.roster.serializers import VERSIONS, PlayerSerializer
from ladder.tournaments.models import (
    MOST_ENTRIES,
    MOST_PAIRS,
    MOST_ROUNDS,
    NAME_LENGTH,
    USUAL_PAIRS,
    Entry,
    Tournament,
)
from ladder.tournaments.overview import Line, Overview, Row


class TermsSerializer(InputSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    game = GameName(required=False)
    format = OneOf(Tournament.Format.values, required=False)
    pairs = Whole(1, MOST_PAIRS, required=False, help_text=f"In a series; at first {USUAL_PAIRS}.")
    rounds = Whole(
        1,
        MOST_ROUNDS,
        required=False,
        allow_null=True,
        help_text="Swiss only; null fits the field.",
    )
    entries_per_user = Whole(1, MOST_ENTRIES, required=False, help_text="At first 1.")
    starts_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="UTC unless it has an offset; null: by hand."
    )

    example: dict[str, object] = {"pairs": 10}


class NewTournamentSerializer(TermsSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    game = GameName()
    format = OneOf(
        Tournament.Format.values,
        help_text="A game ranked by score has only `round-robin`, and one of more than two seats"
        " has no `double-elimination`.",
    )

    example = {
        "name": "Spring cup",
        "game": EXAMPLE_GAME,
        "format": "swiss",
        "pairs": 5,
        "rounds": 3,
    }


class NewEntrySerializer(InputSerializer):
    version = Id(VERSIONS, help_text="Active or on standby, and yours unless you organise.")

    example = {"version": 12}


class ActiveBotsSerializer(InputSerializer):
    house = serializers.BooleanField(default=False, help_text="Enter the house's bots too.")

    example = {"house": False}


class EntrySerializer(PlayerSerializer):
    id = serializers.IntegerField()
    seed = serializers.IntegerField(allow_null=True, help_text="From 1; null before the start.")
    champion = serializers.BooleanField()
    disqualified = serializers.BooleanField(help_text="Its bot was disabled before the end.")

    example = PlayerSerializer.example | {"id": 31, "seed": 1, "champion": False}
    example |= {"disqualified": False}

    def to_representation(self, instance: Entry) -> dict[str, Any]:
        own = {"id": instance.pk, "seed": instance.seed or None, "champion": instance.champion}
        own |= {"disqualified": instance.disqualified}
        return {name: getattr(instance.player, name) for name in PlayerSerializer.example} | own


class TournamentStandingSerializer(OutputSerializer):
    rank = serializers.IntegerField(
        allow_null=True,
        help_text="Shared by those whom nothing separates. Null if cancelled, and for those who"
        " are still in an elimination.",
    )
    name = serializers.CharField()
    owner = serializers.CharField()
    bot_id = serializers.IntegerField()
    version_id = serializers.IntegerField()
    version_number = serializers.IntegerField()
    seed = serializers.IntegerField()
    points = serializers.FloatField(
        help_text="1 for a won series or a Swiss bye; 0.5 if level. By score, `score` or 0."
    )
    won = serializers.IntegerField(help_text="Series, without byes; in a league of heats, rivals.")
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()
    byes = serializers.IntegerField()
    buchholz = serializers.FloatField(allow_null=True, help_text="Swiss only.")
    sonneborn_berger = serializers.FloatField(allow_null=True, help_text="Not in an elimination.")
    match_score = serializers.FloatField(
        allow_null=True, help_text="From 0 to 1, over the matches of its decided series."
    )
    out_in_round = serializers.IntegerField(allow_null=True, help_text="In an elimination.")
    score = serializers.FloatField(allow_null=True, help_text="Its mean, if ranked by score.")

    example = PlayerSerializer.example | {"rank": 1, "seed": 1, "points": 2.5}
    example |= {"won": 2, "drawn": 1, "lost": 0, "byes": 0, "buchholz": 4.5}
    example |= {"sonneborn_berger": 3.5, "match_score": 0.7, "out_in_round": None, "score": None}

    def to_representation(self, instance: Row) -> dict[str, Any]:
        return super().to_representation(instance.cells())


class TournamentSeriesSerializer(OutputSerializer):
    id = serializers.IntegerField(
        source="series_id", allow_null=True, help_text="For `matches/?series=`; null for a bye."
    )
    round = serializers.IntegerField()
    versions = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Its entries; one for a bye. The house fills any other seats.",
    )
    status = OneOf(
        ["running", "held", "finished", "cancelled"], help_text="`held` waits for a retry."
    )
    wins = serializers.IntegerField(help_text="The first version's matches, against the second.")
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    winner = serializers.IntegerField(allow_null=True, help_text="A version, if there is one.")
    decided_by = WordOrNull(help_text="Once finished: `play`, `seed`, `forfeit` or `bye`.")
    winners = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="In an elimination, all that go on.",
    )
    scores = serializers.ListField(
        child=serializers.FloatField(allow_null=True),
        help_text="For each version: its match points, or if ranked by score its mean score.",
    )

    example = {"id": 18, "round": 1, "versions": [12, 2], "status": "finished"}
    example |= {"wins": 7, "draws": 0, "losses": 3, "winner": 12, "decided_by": "play"}
    example |= {"winners": [12], "scores": [7.0, 3.0]}

    def to_representation(self, instance: Line) -> dict[str, Any]:
        fixture = instance.fixture
        winners = [side.entry.version_id for side in instance.shown_sides if side.outcome == "won"]
        record = fixture.tally.between(0, 1) if len(fixture.players) > 1 else (0, 0, 0)
        derived = {
            "versions": [entry.version_id for entry in instance.entries],
            "status": instance.status,
            **dict(zip(("wins", "draws", "losses"), record, strict=True)),
            "winner": winners[0] if winners else None,
            "winners": winners,
            "scores": [side.score for side in instance.sides],
        }
        return super().to_representation(vars(fixture) | derived)


class TournamentSummarySerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    game = GameName()
    format = OneOf(Tournament.Format.values)
    status = OneOf(Tournament.Status.values)
    organiser = serializers.CharField(source="organiser.username")
    pairs = serializers.IntegerField(help_text="In a series.")
    rounds = serializers.IntegerField(allow_null=True, help_text="Swiss only.")
    round = serializers.IntegerField(help_text="The latest one drawn; 0 before the start.")
    entries_per_user = serializers.IntegerField()
    starts_at = serializers.DateTimeField(allow_null=True)
    start_problem = WordOrNull(help_text="Why it did not start at that time.")
    started = serializers.DateTimeField(allow_null=True)
    ended = serializers.DateTimeField(allow_null=True)
    url = PageURL()

    example = NewTournamentSerializer.example | {"id": 4, "status": "running", "round": 2}
    example |= {"organiser": "teacher", "entries_per_user": 1, "starts_at": None}
    example |= {"start_problem": None, "started": "2026-12-01T10:00:00Z", "ended": None}
    example |= {"url": "https://ladder.example.org/tournaments/4/"}


class TournamentSerializer(TournamentSummarySerializer):
    entries = EntrySerializer(many=True)
    standings = TournamentStandingSerializer(many=True, help_text="Empty before the start.")
    series = TournamentSeriesSerializer(many=True, help_text="Those drawn so far.")

    example = TournamentSummarySerializer.example | {
        "entries": [EntrySerializer.example],
        "standings": [TournamentStandingSerializer.example],
        "series": [TournamentSeriesSerializer.example],
    }

    def to_representation(self, instance: Tournament) -> dict[str, Any]:
        overview = Overview(instance)
        return TournamentSummarySerializer(instance, context=self.context).data | {
            "entries": EntrySerializer(overview.entries, many=True).data,
            "standings": TournamentStandingSerializer(overview.standings, many=True).data,
            "series": TournamentSeriesSerializer(overview.lines, many=True).data,
        }
