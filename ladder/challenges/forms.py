from typing import Any

from django import forms

from engine import Game, load_game
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.challenges.models import method_of, unit_of
from ladder.roster.models import Version

VERSIONS = Version.objects.select_related("bot__owner").defer("message")


class VersionField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, version: Any) -> str:
        return (
            f"{version}, on standby" if version.status == Version.Status.STANDBY else str(version)
        )

    def to_python(self, value: Any) -> Any:
        """One that has left the list since the page opened passes, for the service to say why."""
        return forms.ModelChoiceField(VERSIONS).to_python(value)


class ChallengeForm(forms.Form):
    version = VersionField(None, empty_label=None, label="Your version")
    opponent = VersionField(None, empty_label="Choose an opponent")
    length = forms.ChoiceField(label="How long", initial="sequential", widget=forms.RadioSelect)
    pairs = forms.IntegerField(min_value=1, initial=20, required=False)

    def __init__(self, data: Any, *, user: User, game: str, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        playable = VERSIONS.playable().filter(bot__game=game)
        playable = playable.order_by("bot__owner__username", "bot__name", "-number")
        own = playable.filter(bot__owner__in=may.owners_for(user))
        self.fields["version"].queryset = own  # type: ignore[attr-defined]
        self.fields["opponent"].queryset = own | playable.active()  # type: ignore[attr-defined]
        self.can_challenge = own.exists()
        self._describe_length(load_game(game))

    def _describe_length(self, game: Game) -> None:
        unit = unit_of(game.seats, by_score=game.ranked_by == "score")
        self.fields["length"].choices = [  # type: ignore[attr-defined]
            ("sequential", "Until it is clear whether yours is stronger"),
            ("fixed", f"A fixed number of {unit}s"),
        ]
        self.fields["pairs"].label = f"{unit.capitalize()}s"
        self.method = method_of(game.seats, by_score=game.ranked_by == "score")

    def clean(self) -> None:
        """Leaves the arguments of `services.start`."""
        self.cleaned_data["sequential"] = self.cleaned_data.pop("length", "") == "sequential"
        if self.cleaned_data["sequential"]:
            # The field is hidden then, so whatever it holds is no error.
            self.errors.pop("pairs", None)
            self.cleaned_data["pairs"] = None
