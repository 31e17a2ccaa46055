import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.text import format_lazy

from engine import Game
from ladder.assignments import opponents, terms
from ladder.assignments.gradebook import Row
from ladder.assignments.models import NAME_LENGTH, Opponent
from ladder.core.forms import game_choices
from ladder.core.times import LocalDateTimeField, zone_in_words
from ladder.roster import models as roster
from ladder.roster.models import Version

LARGEST_FIGURE = 10**9
FIGURES = ("points", "zero_at", "full_at")
READERS_ZONE = lazy(zone_in_words, str)()


def _figure(least: int = -LARGEST_FIGURE, **options: Any) -> forms.FloatField:
    return forms.FloatField(required=False, min_value=least, max_value=LARGEST_FIGURE, **options)


def _text(rows: int, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(required=False, max_length=terms.LONGEST_TEXT, widget=widget, **options)


class OpponentForm(forms.Form):
    """One row of the table of bots that could be opponents."""

    role = forms.ChoiceField(
        required=False, choices=[("", "Not used"), ("open", "Open"), ("hidden", "Hidden")]
    )
    points = _figure(0, label="Points")
    zero_at = _figure(label="No points at")
    full_at = _figure(label="Full points at")

    def __init__(self, data: Any, version: Version | None, known: Opponent | None) -> None:
        initial = {name: getattr(known, name) for name in FIGURES} if known else {}
        initial["role"] = known and ("hidden" if known.hidden else "open")
        super().__init__(data, prefix=f"v{version.pk if version else 0}", initial=initial)
        self.version = version
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = f"{field.label or 'Use'}: {version or 'alone'}"

    def opponent(self) -> Opponent | None:
        role = self.cleaned_data["role"] if self.version else "open"
        figures = {name: self.cleaned_data[name] for name in FIGURES}
        return Opponent(version=self.version, hidden=role == "hidden", **figures) if role else None


class TermsForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    deadline = LocalDateTimeField(help_text=format_lazy("In your time zone, {}.", READERS_ZONE))
    instructions = _text(6, help_text="For the students. You can use Markdown.")
    pairs = forms.IntegerField(
        min_value=1, max_value=terms.MOST_PAIRS, initial=100, label="Seeds against each opponent"
    )

    def __init__(
        self, data: Any, *, game: Game, known: Sequence[Opponent], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        used = {each.version: each for each in known}
        sent = re.findall(r"\bv(\d{1,9})-role\b", " ".join(data or ()))
        offered = opponents.on_offer(game.name, also=sent) if game.seats > 1 else [None]
        self.rows = [
            OpponentForm(data, version, used.get(version))
            for version in dict.fromkeys([*used, *offered])
        ]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(row.is_valid() for row in self.rows)])

    def clean_deadline(self) -> Any:
        """The field shows no seconds, and leaving it alone must not move the deadline."""
        typed, stored = self.cleaned_data["deadline"], self.initial.get("deadline")
        return stored if stored and typed == stored.replace(second=0, microsecond=0) else typed

    def terms(self) -> dict[str, Any]:
        against = [opponent for row in self.rows if (opponent := row.opponent())]
        return self.cleaned_data | {"against": against}


class ChangeForm(TermsForm):
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)


class UnlistedForm(forms.Form):
    name = forms.CharField(max_length=roster.NAME_LENGTH)
    game = forms.ChoiceField(choices=game_choices)
    file = forms.FileField(allow_empty_file=True)


class ReviewForm(forms.Form):
    override = _figure(label="Override the mark", help_text="Leave it empty to use the site's.")
    reason = _text(2, label="Reason for the override", help_text="Only staff read this.")
    feedback = _text(5, help_text="The student reads this after the release.")
    whole_team = forms.BooleanField(required=False, label="The same for the whole team")
    seen = LocalDateTimeField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, row: Row) -> None:
        super().__init__(data, initial=forms.model_to_dict(row.review))
        if not (row.work and row.work.owner.is_team):
            del self.fields["whole_team"]


class ExtensionForm(forms.Form):
    until = LocalDateTimeField(
        required=False,
        label="Extension until",
        help_text=format_lazy("{}. It holds for their whole team.", READERS_ZONE),
    )


class ChoiceForm(forms.Form):
    version = forms.ModelChoiceField(Version.objects.select_related("bot__owner"), required=False)
