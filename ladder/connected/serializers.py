"""What the API takes and gives of connected bots."""

from rest_framework import serializers

from engine.state import LONGEST_STEP
from ladder.connected.services import MOST_IN_A_SERIES
from ladder.core.api.inputs import GameName, Id, InputSerializer, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL, WordOrNull
from ladder.ratings.serializers import RatingSerializer
from ladder.roster.serializers import VERSIONS
from ladder.tables.models import ID_PATTERN

_MATCH = "q8Zk2mWx7LpR4a"
_KINDS = "`rated`, `challenge`, or `friendly` against a person."
_PAGE = "https://ladder.example.org/connected/3/"


class NewConnectionSerializer(InputSerializer):
    game = GameName()
    name = serializers.CharField(help_text="The bot's. It is made if you have none of that name.")

    example = {"game": EXAMPLE_GAME, "name": "deep"}


class ConnectionSerializer(OutputSerializer):
    id = serializers.UUIDField(source="bot.connection")
    bot_id = serializers.IntegerField(source="bot.pk")
    url = PageURL("bot", help_text="The bot's page.")
    seconds = serializers.IntegerField(help_text="The clock, for each move.")
    took_over = serializers.BooleanField(help_text="Another client was online, and is now refused.")

    example = {"id": "0b9c6f0e-5d1a-4c57-9a53-2f6f4f1c7e11", "bot_id": 3, "url": _PAGE}
    example |= {"seconds": 120, "took_over": False}


class PollSerializer(InputSerializer):
    rated = serializers.BooleanField(
        default=True, help_text="Begin a rated match, unless one is in play."
    )

    example: dict[str, object] = {"rated": True}


class ResignationSerializer(InputSerializer):
    match = serializers.RegexField(f"^{ID_PATTERN}$")

    example: dict[str, object] = {"match": _MATCH}


class MoveSerializer(ResignationSerializer):
    number = Whole(0, help_text="The turn's.")
    action = serializers.CharField(max_length=LONGEST_STEP, trim_whitespace=False)

    example = {"match": _MATCH, "number": 12, "action": "stop"}


class TurnSerializer(OutputSerializer):
    match = serializers.CharField()
    number = serializers.IntegerField(help_text="How many moves this seat has made in the match.")
    seat = serializers.IntegerField()
    view = serializers.JSONField(help_text="What this seat may know.")
    actions = serializers.ListField(child=serializers.CharField())
    events = serializers.JSONField(help_text="`[actor, step]` for each since it was last asked.")
    time_left = serializers.IntegerField(help_text="In seconds.")


class MatchInPlaySerializer(OutputSerializer):
    id = serializers.CharField()
    kind = serializers.CharField(help_text=_KINDS)


class NewsSerializer(OutputSerializer):
    playing = MatchInPlaySerializer(many=True)
    turns = TurnSerializer(many=True, help_text="The longest waiting first.")
    wait = serializers.FloatField(help_text="Seconds to sleep before the next poll.")

    _turn = {"match": _MATCH, "number": 12, "seat": 0, "view": {"phase": "decide"}}
    _turn |= {"actions": ["roll", "stop"], "events": [[0, "advance 6 8"]], "time_left": 120}
    example = {"playing": [{"id": _MATCH, "kind": "rated"}], "turns": [_turn], "wait": 0}


class ConnectedResultSerializer(OutputSerializer):
    id = serializers.CharField(source="table.pk", help_text="Its log is at `tables/{id}/log/`.")
    kind = serializers.CharField(source="table.kind", help_text=_KINDS)
    url = PageURL("table")
    rivals = serializers.ListField(child=serializers.CharField())
    outcome = serializers.CharField(help_text="In words, such as `won`, `2nd` or `scored 31`.")
    forfeit = WordOrNull(help_text="`timeout` or `resigned`, if it left the match.")


class SeriesSerializer(OutputSerializer):
    version_id = serializers.IntegerField(source="series.version_id")
    matches = serializers.IntegerField(source="series.matches")
    played = serializers.IntegerField()
    wins = serializers.IntegerField(help_text="Matches that the challenger finished ahead.")
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    scores = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="The challenger's total and the bot's, in a game that is ranked by score.",
    )

    example = {"version_id": 12, "matches": 10, "played": 3, "wins": 2, "draws": 0, "losses": 1}
    example |= {"scores": None}


class NewSeriesSerializer(InputSerializer):
    version = Id(VERSIONS, help_text="One of yours.")
    matches = Whole(1, MOST_IN_A_SERIES, default=10)

    example = {"version": 12, "matches": 10}


class ConnectedBotSerializer(OutputSerializer):
    id = serializers.IntegerField()
    game = serializers.CharField()
    name = serializers.CharField()
    owner = serializers.CharField(source="owner.username")
    online = serializers.BooleanField(source="is_online")
    url = PageURL()

    example = {"id": 3, "game": EXAMPLE_GAME, "name": "deep", "owner": "author", "online": True}
    example |= {"url": _PAGE}


class ConnectedBotInFullSerializer(ConnectedBotSerializer):
    rating = RatingSerializer()
    results = ConnectedResultSerializer(many=True, help_text="The latest, newest first.")
    challenges = SeriesSerializer(many=True, help_text="Likewise.")

    example = ConnectedBotSerializer.example.copy()
    example |= {"rating": RatingSerializer.example, "results": [], "challenges": []}
