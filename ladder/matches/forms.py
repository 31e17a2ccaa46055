from typing import Any

from django import forms
from django.http import QueryDict

from engine.registry import offered_names, title_of
from engine.state import MOST_SEATS
from ladder.core.errors import Refused
from ladder.matches.endings import FORFEIT_WORDS
from ladder.matches.listing import Result
from ladder.matches.models import KINDS_OF_MATCH, Match, Status

ANY = "any"


class IdField(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, required=False)


class MatchFilterForm(forms.Form):
    """The query of the match list. A link gives the ids, and the reader chooses the rest."""

    result = forms.ChoiceField(choices=[("", "Any result"), *Result.choices], required=False)
    game = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(
        choices=[("", "All kinds"), *((kind.value, kind.label) for kind in KINDS_OF_MATCH)],
        required=False,
    )
    status = forms.ChoiceField(choices=[*Status.choices, (ANY, "Any status")])
    reason = forms.CharField(max_length=20, required=False, widget=forms.HiddenInput)
    place = forms.IntegerField(
        min_value=1, max_value=MOST_SEATS, required=False, widget=forms.HiddenInput
    )
    forfeit = forms.ChoiceField(
        choices=list(FORFEIT_WORDS.items()), required=False, widget=forms.HiddenInput
    )
    bot = IdField()
    version = IdField()
    rival = IdField()
    rival_version = IdField()
    series = IdField()
    challenge = IdField()
    tournament = IdField()
    before = IdField()

    def __init__(self, query: QueryDict) -> None:
        super().__init__({"status": Status.FINISHED, **query.dict()})
        self.query = query
        games, asked = list(offered_names()), query.get("game", "")
        if asked and asked not in games and Match.objects.has_game(asked):
            games.append(asked)
        choices = [("", "All games"), *((name, title_of(name)) for name in games)]
        self.fields["game"] = forms.ChoiceField(choices=choices, required=False)
        if not (query.get("bot") or query.get("version")):
            self.fields["result"].widget = forms.HiddenInput()

    def clean(self) -> None:
        for name, values in self.query.lists():
            if name not in self.fields:
                known = ", ".join(self.fields)
                raise forms.ValidationError(f"There is none called {name[:40]!r}. Use: {known}.")
            if len(values) > 1:
                self.add_error(name, "Give this only once.")

    def filters(self) -> dict[str, Any]:
        """Those that were given, by the names that MatchFilter and the API use."""
        if not self.is_valid():
            named = (f"{field.name}: {field.errors[0]}" for field in self if field.errors)
            problems = " ".join([*map(str, self.non_field_errors()), *named])
            raise Refused(f"A filter in the address is wrong. {problems}")
        given = self.cleaned_data.items()
        return {name: v for name, v in given if v not in ("", None, ANY) and name != "before"}
