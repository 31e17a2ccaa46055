"""What the API takes and gives of bots and versions, with their ratings and checks."""

from typing import Any

from rest_framework import serializers

from ladder.accounts import may
from ladder.core.api.inputs import GameName, InputSerializer, OneOf
from ladder.core.api.outputs import EXAMPLE_GAME, OutputSerializer, PageURL
from ladder.ratings.serializers import RatingSerializer
from ladder.roster.models import NAME_LENGTH, Version
from ladder.submissions import checks


class VersionSerializer(OutputSerializer):
    id = serializers.IntegerField()
    bot_id = serializers.IntegerField()
    name = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner.username")
    game = GameName(source="bot.game")
    number = serializers.IntegerField(help_text="1 for the bot's first upload, and so on.")
    status = OneOf(Version.Status.values)
    sha256 = serializers.CharField(help_text="Of its code, as logs name it.")
    published = serializers.BooleanField(help_text="Anyone may download its code.")
    created = serializers.DateTimeField()
    url = PageURL("bot", "The bot's page on the site.")
    rating = RatingSerializer(allow_null=True)
    message = serializers.CharField(
        required=False, help_text="For its owner alone: why it was rejected or sent to standby."
    )
    entry = serializers.CharField(
        required=False,
        help_text="For its owner alone: the file that plays, as it was named in the upload. "
        "Empty for a version that release 1.0 took.",
    )
    notices = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="For its owner alone: what was chosen, mended or left out of the upload.",
    )
    progress = serializers.CharField(
        required=False, help_text="For its owner alone, while checking. Not in a bot's `versions`."
    )

    example = {
        "id": 12,
        "bot_id": 9,
        "name": "climber",
        "owner": "author",
        "game": EXAMPLE_GAME,
        "number": 3,
        "status": "active",
        "sha256": "9b74c9897bac770ffc029102a200c5de" * 2,
        "published": False,
        "created": "2026-12-01T09:30:00Z",
        "url": "https://ladder.example.org/bots/9/",
        "rating": RatingSerializer.example,
        "message": "",
        "entry": "climber/bot.py",
        "notices": ["Left out, as hidden or made by a tool: .env."],
    }

    def to_representation(self, instance: Version) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not may.act_for(self.context["request"].user, instance.bot.owner_id):
            del shown["message"], shown["entry"], shown["notices"]
        elif instance.status == Version.Status.CHECKING and self.parent is None:
            shown["progress"] = checks.progress(instance)
        return shown


class BotSerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField(source="owner.username")
    game = GameName()
    disabled = serializers.BooleanField(help_text="Staff have stopped it from playing.")
    created = serializers.DateTimeField()
    url = PageURL()
    versions = VersionSerializer(many=True, help_text="The newest first.")

    example = {
        "id": 9,
        "name": "climber",
        "owner": "author",
        "game": EXAMPLE_GAME,
        "disabled": False,
        "created": "2026-11-20T14:00:00Z",
        "url": "https://ladder.example.org/bots/9/",
        "versions": [VersionSerializer.example],
    }


_NAME = f"The bot's name, of up to {NAME_LENGTH} characters."


class RenameSerializer(InputSerializer):
    name = serializers.CharField(help_text=_NAME)

    example = {"name": "mountaineer"}


class UploadSerializer(InputSerializer):
    game = GameName()
    name = serializers.CharField(help_text=_NAME)
    file = serializers.FileField(
        allow_empty_file=True,
        help_text="A `.py` file, a notebook, a `.wasm` file or a `.zip`.",
        error_messages={"invalid": "Send a file here, not text. With curl: -F file=@bot.py"},
    )
    standby = serializers.BooleanField(default=False, help_text="Do not make it the active one.")
    owner = serializers.CharField(
        required=False, help_text="Your username, to keep the bot from being your team's."
    )

    example = {
        "game": EXAMPLE_GAME,
        "name": "climber",
        "file": "def act(turn): ...",
        "standby": False,
    }
