from rest_framework import serializers

from ladder.core.api.inputs import InputSerializer, Whole
from ladder.core.api.outputs import OutputSerializer


class AnalysisQuery(InputSerializer):
    seat = Whole(0, 1, required=False, help_text="Only what this seat could work out.")


class AnalysedStepSerializer(OutputSerializer):
    value = serializers.FloatField(help_text="Seat 0's chance after this step.")
    luck = serializers.FloatField(required=False, help_text="Seat 0's, in a chance step.")
    loss = serializers.FloatField(required=False, help_text="The chance that the actor gave away.")
    best = serializers.CharField(required=False, help_text="The action that the model prefers.")
    better = serializers.CharField(required=False, help_text="`best` in words, after a loss.")
    preview = serializers.DictField(required=False, help_text="What `best` does, for a drawing.")
    kind = serializers.CharField(required=False, help_text="The kind of decision.")


class AnalysisSerializer(OutputSerializer):
    model = serializers.CharField(help_text="The value model, with its version.")
    score = serializers.FloatField(help_text="Seat 0's: 1, 0.5 or 0.")
    luck = serializers.FloatField(help_text="Seat 0's. The score less this has the same mean.")
    start = serializers.FloatField(help_text="Seat 0's chance before the first step.")
    play = serializers.FloatField(help_text="What both seats' decisions added to seat 0's chance.")
    forfeit = serializers.FloatField(help_text="What a forfeit or a resignation added to it.")
    summary = serializers.CharField(required=False, help_text="`{0}` and `{1}` are the players.")
    steps = AnalysedStepSerializer(many=True, help_text="One for each step of the log.")

    example = {
        "model": "my-model-1",
        "score": 1.0,
        "luck": 0.31,
        "start": 0.5,
        "play": 0.19,
        "forfeit": 0.0,
        "steps": [
            {"value": 0.51, "luck": 0.01},
            {"value": 0.49, "loss": 0.02, "best": "stop", "kind": "play"},
        ],
    }


class AnalysisWaitingSerializer(OutputSerializer):
    status = serializers.CharField(help_text="Always `waiting`.")

    example = {"status": "waiting"}
