"""What the API takes and gives of assignments."""

from datetime import datetime
from typing import Any

from rest_framework import serializers

from ladder.accounts import may
from ladder.assignments import exports, handins, terms
from ladder.assignments.gradebook import Row
from ladder.assignments.models import NAME_LENGTH, Assignment
from ladder.core.api.inputs import GameName, Id, InputSerializer, OneOf, Whole
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL
from ladder.roster.models import Version

ANY_VERSION = Version.with_unlisted.select_related("bot__owner")


def _ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


class AssignmentSerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    game = serializers.CharField()
    instructions = serializers.CharField(allow_blank=True, help_text="Markdown.")
    status = OneOf(Assignment.Status.values)
    opened = serializers.DateTimeField()
    deadline = serializers.DateTimeField()
    pairs = serializers.IntegerField(help_text="Seeds against each opponent.")
    opponents = _ids(source="open_ids", help_text="The open opponents, as versions' ids.")
    hidden_opponents = _ids(required=False, help_text="Only for staff.")
    your_deadline = serializers.DateTimeField(
        allow_null=True, help_text="With any extension. Null if you are not taking it."
    )
    your_version = serializers.IntegerField(allow_null=True, help_text="What will be marked.")
    your_owner = serializers.CharField(allow_null=True, help_text="Whose uploads count as yours.")
    open_to_you = serializers.BooleanField(default=False, help_text="Your deadline is yet to come.")
    url = PageURL()

    example = {
        "id": 3,
        "name": "Homework 1",
        "game": EXAMPLE_GAME,
        "instructions": "Beat greedy.",
        "status": "open",
        "opened": "2027-02-22T09:00:00Z",
        "deadline": "2027-03-01T17:00:00Z",
        "pairs": 100,
        "opponents": [1, 2],
        "your_deadline": "2027-03-01T17:00:00Z",
        "your_version": 12,
        "your_owner": "ada",
        "open_to_you": True,
        "url": "https://ladder.example.org/assignments/3/",
    }

    def to_representation(self, instance: Assignment) -> dict[str, object]:
        shown, reader = super().to_representation(instance), self.context["request"].user
        if may.mark(reader):
            hidden = (each for each in instance.all_opponents() if each.hidden)
            shown["hidden_opponents"] = [each.version_id for each in hidden]
        if owner := handins.owner_for(instance, reader):
            work = handins.work_of(instance, owner)
            shown["your_deadline"] = serializers.DateTimeField().to_representation(work.deadline)
            shown["your_version"] = work.version.pk if work.version else None
            shown["your_owner"], shown["open_to_you"] = owner.username, work.is_open
        return shown


class DeadlineField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo is None:
            raise serializers.ValidationError("Give its zone too, as in 2027-03-01T17:00:00+01:00.")
        return super().enforce_timezone(value)


class NewAssignmentSerializer(InputSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    game = GameName()
    deadline = DeadlineField(help_text="With its offset from UTC.")
    pairs = Whole(1, terms.MOST_PAIRS, help_text="Seeds against each opponent.")
    opponents = serializers.ListField(
        child=Id(ANY_VERSION), default=list, help_text="Versions' ids. None if it has one seat."
    )
    hidden_opponents = serializers.ListField(child=Id(ANY_VERSION), default=list)
    instructions = serializers.CharField(max_length=terms.LONGEST_TEXT, required=False)

    example = {"name": "Homework 1", "game": EXAMPLE_GAME, "pairs": 100}
    example |= {
        "deadline": "2027-03-01T17:00:00+01:00",
        "opponents": [1, 2],
        "hidden_opponents": [3],
    }


class MarkSerializer(OutputSerializer):
    username = serializers.CharField()
    student_id = serializers.CharField(allow_blank=True)
    name = serializers.CharField(allow_blank=True)
    email = serializers.CharField(allow_blank=True)
    section = serializers.CharField(allow_blank=True)
    team = serializers.CharField(allow_blank=True)
    version = serializers.IntegerField(allow_null=True, help_text="The id of what was handed in.")
    score = serializers.FloatField(
        allow_null=True, help_text="How often it finished ahead of a rival, or its mean score."
    )
    margin = serializers.FloatField(allow_null=True, help_text="Half the score's 95% interval.")
    mark = serializers.FloatField(allow_null=True, help_text="The staff's, if they overrode it.")
    out_of = serializers.FloatField(allow_null=True, help_text="Null if the mark is the score.")
    reason = serializers.CharField(allow_blank=True, help_text="Why there is no mark.")
    feedback = serializers.CharField(allow_blank=True)

    example = {"username": "ada", "student_id": "00123", "name": "Ada Byron", "email": ""}
    example |= {"section": "A", "team": "", "version": 12, "score": 0.71, "margin": 0.04}
    example |= {"mark": 71, "out_of": 100, "reason": "", "feedback": ""}

    def to_representation(self, instance: Row) -> dict[str, object]:
        return super().to_representation(exports.fields(instance))
