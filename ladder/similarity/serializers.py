from rest_framework import serializers

from ladder.core.api.inputs import InputSerializer, Whole
from ladder.similarity.services import Lead
from ladder.similarity.sources import Origin


class LeadQuery(InputSerializer):
    limit = Whole(1, 1000, default=1000, help_text="The most rows on a page.")
    offset = Whole(0, default=0, help_text="Rows to skip. `next` sets it.")


class LeadSerializer(serializers.Serializer[Lead]):
    first = serializers.CharField(source="first.owner", help_text="The owner of a hand-in.")
    second = serializers.CharField(source="second.owner", help_text="The other code's owner.")
    share = serializers.FloatField(help_text="How much of one is in the other, from 0 to 1.")
    origin = serializers.ChoiceField(
        Origin.values, source="second.origin", help_text="Where the other code comes from."
    )
    first_version = serializers.IntegerField(source="first.version.pk")
    second_version = serializers.IntegerField(source="second.version.pk")

    example = {"first": "ada", "second": "bo", "share": 0.84, "origin": "class"}
    example |= {"first_version": 12, "second_version": 31}
