"""A version, as the API names it wherever one plays."""

from rest_framework import serializers

from ladder.core.api.outputs import OutputSerializer
from ladder.roster.models import Version


class PlayerSerializer(OutputSerializer):
    version_id = serializers.IntegerField(source="pk")
    version_number = serializers.IntegerField(source="number")
    bot_id = serializers.IntegerField()
    name = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner.username")

    example = {"version_id": 12, "version_number": 3, "bot_id": 9}
    example |= {"name": "climber", "owner": "author"}


RIVAL = {"version_id": 2, "version_number": 1, "bot_id": 2, "name": "greedy", "owner": "house"}


VERSIONS = Version.objects.select_related("bot__owner")
"""For a field that takes a version's id."""
