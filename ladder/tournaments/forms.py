"""The forms of the tournament pages. The services check how the terms go together."""

from typing import Any

from django import forms
from django.utils import timezone

from engine.registry import offered_games
from ladder.core import times
from ladder.core.forms import game_choices
from ladder.roster.models import Version
from ladder.tournaments.models import (
    MOST_ENTRIES,
    MOST_IN_ROUND_ROBIN,
    MOST_PAIRS,
    MOST_ROUNDS,
    NAME_LENGTH,
    USUAL_PAIRS,
    Tournament,
)


class TermsForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    game = forms.ChoiceField(choices=game_choices)
    format = forms.CharField(
        widget=forms.Select,
        help_text=f"A round robin is the fairest, for up to {MOST_IN_ROUND_ROBIN} bots. A Swiss"
        " ranks a large field in a few rounds. An elimination is the best to watch.",
    )
    pairs = forms.IntegerField(
        label="Length of a series",
        initial=USUAL_PAIRS,
        min_value=1,
        max_value=MOST_PAIRS,
        help_text="How many times it is dealt. Each deal is played once from every seat, so in"
        " a game of two, 5 makes 10 matches. More leave less to luck.",
    )
    rounds = forms.IntegerField(
        label="Rounds of a Swiss",
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="Leave it empty to fit the field: 3 for up to 8 bots, 5 for up to 32.",
    )
    entries_per_user = forms.IntegerField(
        label="Entries for each user", initial=1, min_value=1, max_value=MOST_ENTRIES
    )
    starts_at = times.LocalDateTimeField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        start, now = self.fields["starts_at"], times.in_words(timezone.now())
        start.label = f"Start time, in {times.zone_in_words()}"
        start.help_text = f"Leave it empty to start by hand. It is now {now}."
        self.formats = {game.name: Tournament.formats_for(game) for game in offered_games()}
        offered = {format for formats in self.formats.values() for format in formats}
        self.fields["format"].widget.choices = [
            (format.value, format.label) for format in Tournament.Format if format in offered
        ]

    def terms(self) -> dict[str, Any]:
        """The page hides the rounds of other formats, so whatever is left there is dropped."""
        if self.cleaned_data["format"] == Tournament.Format.SWISS:
            return self.cleaned_data
        return self.cleaned_data | {"rounds": None}


class VersionForm(forms.Form):
    version = forms.ModelChoiceField(Version.objects.select_related("bot__owner"))
