"""A log, described for the API's schema. The logs themselves come from logs.py."""

from rest_framework import serializers

from engine.log import FORMAT
from engine.outcome import FORFEITS
from ladder.core.api.inputs import GameName, OneOf
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer
from ladder.matches.serializers import KINDS


class ClockSerializer(OutputSerializer):
    load = serializers.FloatField()
    bank = serializers.FloatField()
    increment = serializers.FloatField()


class LogPlayerSerializer(OutputSerializer):
    name = serializers.CharField()
    version = serializers.IntegerField(help_text="The version's number.")
    sha256 = serializers.CharField()
    owner = serializers.CharField()
    version_id = serializers.IntegerField()


class StepSerializer(OutputSerializer):
    actor = serializers.IntegerField(help_text="A seat, or -1 for chance.")
    action = serializers.CharField()
    ms = serializers.FloatField(required=False, help_text="The time that the bot took.")
    stand_in = serializers.BooleanField(required=False, help_text="The seat had forfeited.")


class ResultSerializer(OutputSerializer):
    winner = serializers.IntegerField(allow_null=True, help_text="The one seat on top, or null.")
    reason = serializers.CharField()
    detail = serializers.CharField(required=False)
    scores = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="As the rules gave them."
    )
    forfeits = serializers.DictField(
        child=OneOf(list(FORFEITS)),
        required=False,
        help_text="By seat, if the match went on without any.",
    )


class LogSerializer(OutputSerializer):
    format = serializers.IntegerField()
    game = GameName()
    rules = serializers.IntegerField()
    seed = serializers.CharField()
    opening = serializers.IntegerField(required=False, help_text="Steps that the seed chose.")
    clock = ClockSerializer(help_text="In seconds.")
    players = LogPlayerSerializer(many=True)
    steps = StepSerializer(many=True)
    result = ResultSerializer()
    id = serializers.IntegerField()
    sequence = serializers.IntegerField()
    pair = serializers.IntegerField()
    kind = OneOf(KINDS)
    finished = serializers.DateTimeField()

    example = {
        "format": FORMAT,
        "game": EXAMPLE_GAME,
        "rules": 1,
        "seed": "5f0c2d6e8a414b7f9c3e1a0b7d2f4c68",
        "clock": {"load": 5.0, "bank": 10.0, "increment": 0.05},
        "players": [
            {"name": "climber", "version": 3, "owner": "author", "version_id": 12}
            | {"sha256": "9b74c9897bac770ffc029102a200c5de" * 2},
            {"name": "greedy", "version": 1, "owner": "house", "version_id": 2}
            | {"sha256": "4e07408562bedb8b60ce05c1decfe3ad" * 2},
        ],
        "steps": [{"actor": 0, "action": "place 2 soldier", "ms": 0.4}],
        "result": {"winner": 0, "reason": "timeout", "detail": "Seat 1 ran out of time."},
        "id": 501,
        "sequence": 497,
        "pair": 260,
        "kind": "ladder",
        "finished": "2026-12-01T09:30:12.500000Z",
    }
