"""What the API gives of ratings, leaderboards and seasons."""

from rest_framework import serializers

from ladder.core.api.inputs import FormatQuery, GameName, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, Elo, OutputSerializer

_NO_SCORE = {"score": None, "score_low": None, "score_high": None}


class RatingSerializer(OutputSerializer):
    elo = Elo(allow_null=True, help_text="Null in a game that is ranked by score.")
    elo_low = Elo(allow_null=True, help_text="The low end of the 95% interval.")
    elo_high = Elo(allow_null=True, help_text="The high end of the 95% interval.")
    matches = serializers.IntegerField(help_text="Rated matches played.")
    provisional = serializers.BooleanField(help_text="There is too little evidence for a rank.")
    score = serializers.FloatField(
        allow_null=True,
        help_text="The mean against today's field, if it has one. Null in a game ranked by place.",
    )
    score_low = serializers.FloatField(allow_null=True, help_text="The low end of its interval.")
    score_high = serializers.FloatField(allow_null=True, help_text="The high end of its interval.")

    example = {
        "elo": 1612.4,
        "elo_low": 1588.0,
        "elo_high": 1636.8,
        "matches": 840,
        "provisional": False,
        **_NO_SCORE,
    }


class RatingPointSerializer(RatingSerializer):
    provisional = None  # type: ignore[assignment]
    at = serializers.DateTimeField()
    version_id = serializers.IntegerField()

    example = {"elo": 1590.2, "elo_low": 1521.7, "elo_high": 1658.7, "matches": 100}
    example |= {"at": "2026-12-01T09:31:00Z", "version_id": 12, **_NO_SCORE}


class RivalSerializer(OutputSerializer):
    version_id = serializers.IntegerField()
    version_number = serializers.IntegerField()
    bot_id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField()
    elo = Elo(allow_null=True)
    wins = serializers.IntegerField(
        allow_null=True, help_text="Matches finished ahead of it. Null in a game ranked by score."
    )
    draws = serializers.IntegerField(allow_null=True)
    losses = serializers.IntegerField(allow_null=True)
    matches = serializers.IntegerField()
    mean_score = serializers.FloatField(
        allow_null=True, help_text="In those matches. Null in a game ranked by place."
    )

    example = {"version_id": 2, "version_number": 1, "bot_id": 2, "name": "greedy"}
    example |= {"owner": "house", "elo": 1500.0, "wins": 131, "draws": 0, "losses": 69}
    example |= {"matches": 200, "mean_score": None}


class PlaceSerializer(OutputSerializer):
    rank = serializers.IntegerField(allow_null=True, help_text="Null while provisional.")
    bot_id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField()
    version_id = serializers.IntegerField()
    version_number = serializers.IntegerField()


class LeaderboardRowSerializer(PlaceSerializer, RatingSerializer):
    connected = serializers.BooleanField(help_text="It plays from its author's machine.")

    example = {
        "rank": 1,
        "bot_id": 9,
        "name": "climber",
        "owner": "author",
        "version_id": 12,
        "version_number": 3,
        **RatingSerializer.example,
        "connected": False,
    }


class SeasonSerializer(OutputSerializer):
    id = serializers.IntegerField()
    game = GameName()
    name = serializers.CharField()
    closed = serializers.DateTimeField(source="closed_at")

    example = {"id": 1, "game": EXAMPLE_GAME, "name": "Autumn", "closed": "2026-12-18T17:00:00Z"}


class LeaderboardQuery(FormatQuery):
    limit = Whole(1, 1000, default=1000, help_text="The most rows on a page. CSV has all rows.")
    offset = Whole(0, default=0, help_text="Rows to skip. `next` sets it.")


class TodaysLeaderboardQuery(LeaderboardQuery):
    connected = serializers.BooleanField(
        default=False, help_text="Also the connected bots, whose rank, ids and number are null."
    )
