from typing import Any

from django import forms
from django.conf import settings

from ladder.accounts.models import User
from ladder.ratings.maths.sequential import MAX_PAIRS
from ladder.roster.models import Version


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
