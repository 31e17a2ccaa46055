from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from ladder.classes.models import Member
from ladder.core.api.inputs import InputSerializer
from ladder.core.api.outputs import OutputSerializer


class ImportSerializer(InputSerializer):
    file = serializers.FileField(
        help_text=f"A CSV with any of the columns {', '.join(Member.FIELDS)}.",
        error_messages={"invalid": "Send a file here, not text. With curl: -F file=@class.csv"},
    )

    example = {"file": "username,student_id,name\nada,00417,Ada Lovelace\n"}


class MemberSerializer(OutputSerializer):
    username = serializers.CharField()
    student_id = serializers.CharField(allow_blank=True)
    name = serializers.CharField(allow_blank=True)
    email = serializers.CharField(allow_blank=True)
    section = serializers.CharField(allow_blank=True)
    team = serializers.CharField(source="team.name", default="", allow_blank=True)
    status = serializers.ChoiceField(Member.Status.values)
    link = serializers.SerializerMethodField(
        help_text="It opens their account, until it is used. Assistants get null."
    )

    example = {"username": "ada", "student_id": "00417", "name": "Ada Lovelace"}
    example |= {"email": "ada@example.org", "section": "A", "team": "red", "status": "joined"}
    example |= {"link": None}

    @extend_schema_field({"type": "string", "format": "uri", "nullable": True})
    def get_link(self, member: Member) -> str | None:
        site = self.context["site"]
        return site + member.link if site and member.link else None
