"""What the API takes and gives of tokens and users."""

from knox.settings import CONSTANTS
from rest_framework import serializers

from ladder.core.api.inputs import InputSerializer
from ladder.core.api.outputs import OutputSerializer, PageURL

KEY_HELP = f"The first {CONSTANTS.TOKEN_KEY_LENGTH} characters of the token, which name it."


class SignInSerializer(InputSerializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=4096, trim_whitespace=False)

    example = {"username": "author", "password": "a long enough password"}


class NewTokenSerializer(OutputSerializer):
    token = serializers.CharField(help_text="Shown only now: the site keeps just a hash.")
    key = serializers.CharField(help_text=KEY_HELP)

    example = {"token": "3f9a1c7e5b2d8046" * 4, "key": "3f9a1c7e5b2d804"}


class TokenSerializer(OutputSerializer):
    key = serializers.CharField(source="token_key", help_text=KEY_HELP)
    created = serializers.DateTimeField()

    example = {"key": "3f9a1c7e5b2d804", "created": "2026-12-01T09:00:00Z"}


class UserSerializer(OutputSerializer):
    username = serializers.CharField()
    staff = serializers.BooleanField(source="is_staff")
    team = serializers.CharField(
        allow_null=True, help_text="The owner of your uploads, if not you."
    )
    url = PageURL()

    example = {"username": "author", "staff": False, "team": None}
    example |= {"url": "https://ladder.example.org/users/author/"}
