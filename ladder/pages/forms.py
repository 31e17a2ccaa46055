from typing import Any

from django import forms
from django.conf import settings

from engine import GAMES, load_game
from ladder.accounts.models import User
from ladder.errors import Refused
from ladder.matches.models import Kind, Status
from ladder.ratings.maths.sequential import MAX_PAIRS
from ladder.roster.models import NAME_LENGTH, Version

GAME_CHOICES = [(name, load_game(name).title) for name in GAMES]
ANY = "any"


def show_refusal(form: forms.Form, refusal: Refused) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


class IdField(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, required=False)


class UploadForm(forms.Form):
    game = forms.ChoiceField(choices=GAME_CHOICES)
    name = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "list": "own-names"}),
        help_text="Use the name of one of your bots to add a version to it.",
    )
    file = forms.FileField(required=False, allow_empty_file=True)
    code = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 22, "spellcheck": "false", "wrap": "off"}),
    )
    standby = forms.BooleanField(
        required=False,
        label="Keep it on standby",
        help_text="It is checked but stays off the ladder, so you can try it in a challenge first.",
    )

    def clean(self) -> None:
        """A file takes the place of pasted code."""
        if self.cleaned_data.get("file") is None and not self.data.get("code", "").strip():
            self.add_error("file", "Choose a file, or paste your code below.")

    def content(self) -> tuple[str, bytes]:
        """The name and the bytes of what was sent."""
        if (file := self.cleaned_data["file"]) is not None:
            return file.name, file.read()
        return "bot.py", self.cleaned_data["code"].encode()


class MatchFilterForm(forms.Form):
    game = forms.ChoiceField(choices=[("", "All games"), *GAME_CHOICES], required=False)
    kind = forms.ChoiceField(
        choices=[("", "All kinds"), *(each for each in Kind.choices if each[0] != Kind.CHECK)],
        required=False,
    )
    status = forms.ChoiceField(choices=[*Status.choices, (ANY, "Any status")])
    bot = IdField()
    version = IdField()
    series = IdField()
    challenge = IdField()
    tournament = IdField()
    before = IdField()

    def filters(self) -> dict[str, Any]:
        """Those that were given, by the names that MatchFilter and the API use."""
        given = self.cleaned_data.items()
        return {name: v for name, v in given if v not in ("", None, ANY) and name != "before"}


class VersionField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, version: Any) -> str:
        standby = ", on standby" if version.status == Version.Status.STANDBY else ""
        return f"{version} ({version.bot.owner.username}{standby})"


class ChallengeForm(forms.Form):
    version = VersionField(None, empty_label=None, label="Your version")
    opponent = VersionField(None, empty_label="Choose an opponent")
    length = forms.ChoiceField(
        label="How long",
        choices=[
            ("sequential", "Until it is clear whether yours is stronger"),
            ("fixed", "A fixed number of pairs"),
        ],
        initial="sequential",
        widget=forms.RadioSelect,
    )
    pairs = forms.IntegerField(
        min_value=1,
        initial=20,
        required=False,
        help_text="A pair is two matches with the same dice and the seats swapped.",
    )

    def __init__(self, data: Any, *, user: User, game: str, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        playable = Version.objects.playable().filter(bot__game=game).select_related("bot__owner")
        playable = playable.defer("message").order_by("bot__name", "bot_id", "-number")
        own = playable.filter(bot__owner=user)
        self.fields["version"].queryset = own  # type: ignore[attr-defined]
        self.fields["opponent"].queryset = own | playable.active()  # type: ignore[attr-defined]
        self.can_challenge = own.exists()

    def clean(self) -> None:
        if self.cleaned_data.get("length") == "sequential":
            self.cleaned_data["pairs"] = min(MAX_PAIRS, settings.QUOTA_CHALLENGE_PAIRS)
        elif self.cleaned_data.get("pairs") is None and "pairs" not in self.errors:
            self.add_error("pairs", "Say how many pairs to play.")
