from typing import Any

from django import forms

from ladder.core.forms import GAME_CHOICES
from ladder.matches.models import Kind, Status

ANY = "any"


class IdField(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, required=False)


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
