"""What the API takes and gives of tables."""

from typing import Any

from rest_framework import serializers

from engine.state import LONGEST_STEP, MOST_SEATS
from ladder.core.api.inputs import GameName, Id, InputSerializer, OneOf, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL
from ladder.matches.log_schema import ClockSerializer, ResultSerializer, StepSerializer
from ladder.roster.serializers import VERSIONS
from ladder.tables import sight
from ladder.tables.admission import visitor_of
from ladder.tables.models import Status, Table


class TableSerializer(OutputSerializer):
    id = serializers.CharField(help_text="Whoever knows it may take a free seat.")
    game = serializers.CharField()
    status = OneOf(Status.values)
    step = serializers.IntegerField(
        help_text="How many steps were played before this round, as far as the caller may know."
    )
    winner = serializers.IntegerField(allow_null=True, help_text="A seat, once one has won.")
    places = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Each seat's, at the end."
    )
    scores = serializers.ListField(
        child=serializers.JSONField(allow_null=True),
        allow_null=True,
        help_text="Each seat's number, at the end of a game that gives any.",
    )
    url = PageURL()
    seat = serializers.IntegerField(required=False, help_text="The caller's, if they have one.")
    view = serializers.DictField(required=False, help_text="What that seat may know.")
    actions = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Empty unless it is their turn."
    )

    example = {
        "id": "q8Zk2mWx7LpR4a",
        "game": EXAMPLE_GAME,
        "status": "playing",
        "step": 25,
        "winner": None,
        "places": None,
        "scores": None,
        "url": "https://ladder.example.org/tables/q8Zk2mWx7LpR4a/",
        "seat": 0,
        "view": {"seat": 0, "phase": "decide"},
        "actions": ["roll", "stop"],
    }

    def to_representation(self, instance: Table) -> dict[str, Any]:
        seat = instance.seat_of(visitor_of(self.context["request"]))
        return super().to_representation(instance) | (
            sight.decision(instance, seat) if seat else {}
        )


class NewTableSerializer(InputSerializer):
    game = GameName()
    opponent = Id(
        VERSIONS,
        required=False,
        allow_null=True,
        help_text="Any active version, or one of yours, for every other seat."
        " Without it the table waits for friends.",
    )
    opponents = serializers.ListField(
        child=Id(VERSIONS, allow_null=True),
        required=False,
        max_length=MOST_SEATS - 1,
        help_text="In place of `opponent`: for each other seat, a version or null for a friend.",
    )

    example = {"game": EXAMPLE_GAME, "opponent": 2}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if {"opponent", "opponents"} <= attrs.keys():
            raise serializers.ValidationError({"opponents": "Give this or `opponent`, not both."})
        return attrs


class TableActionSerializer(InputSerializer):
    step = Whole(0, help_text="The table's `step` as you last read it.")
    action = serializers.CharField(
        max_length=LONGEST_STEP,
        help_text="One of the table's `actions`, or any that the game accepts.",
    )

    example = {"step": 25, "action": "stop"}


class TablePlayerSerializer(OutputSerializer):
    name = serializers.CharField()
    person = serializers.BooleanField(required=False, help_text="True, where no bot sat.")
    connected = serializers.BooleanField(required=False, help_text="True for a connected bot.")
    version = serializers.IntegerField(required=False, help_text="The version's number.")
    sha256 = serializers.CharField(required=False)
    owner = serializers.CharField(required=False)
    version_id = serializers.IntegerField(required=False)


class TableLogSerializer(OutputSerializer):
    format = serializers.IntegerField()
    game = serializers.CharField()
    rules = serializers.IntegerField()
    seed = serializers.CharField()
    clock = ClockSerializer(required=False, help_text="The bot's, in seconds.")
    players = TablePlayerSerializer(many=True)
    steps = StepSerializer(many=True)
    result = ResultSerializer()
