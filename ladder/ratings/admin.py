"""Where staff pause a ladder and close a season."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from ladder.core.errors import Refused
from ladder.core.forms import game_choices
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Ladder, Season
from ladder.ratings.seasons import clean_name, close_season

NAMED_IN_A_WARNING = 5


@admin.register(Ladder)
class LadderAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    fields = list_display = ("game", "paused", "resting", "rules", "fitted_at")
    list_editable = ["paused"]
    readonly_fields = ["game", "resting", "rules", "fitted_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        # Workers and the scheduler are writing the other fields.
        obj.save(update_fields=["paused"])


class CloseSeasonForm(forms.ModelForm):  # type: ignore[type-arg]
    # Closing cannot be undone, so no game is chosen by default.
    game = forms.ChoiceField(choices=lambda: [("", "Choose a game"), *game_choices()])
    standby = forms.BooleanField(
        required=False,
        label="Send the bots to standby",
        help_text="For a new class: only the house's bots stay on the ladder. No rating is lost.",
    )
    despite_provisional = forms.BooleanField(
        required=False,
        label="Close it even if ratings are provisional",
        help_text="Those bots are listed, but have no rank in this season.",
    )

    class Meta:
        model = Season
        fields = ["game", "name"]
        help_texts = {"name": "Saving keeps a copy of the leaderboard under this name, for good."}

    def clean_name(self) -> str:
        try:
            return clean_name(self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from refusal

    def clean(self) -> None:
        super().clean()
        if "game" not in self.cleaned_data or self.cleaned_data["despite_provisional"]:
            return
        rows = leaderboard(self.cleaned_data["game"])
        if unsure := [f"{row.owner}/{row.name}" for row in rows if row.provisional]:
            names = ", ".join(unsure[:NAMED_IN_A_WARNING]) + " and more" * (
                len(unsure) > NAMED_IN_A_WARNING
            )
            raise forms.ValidationError(
                f"Nothing is closed yet. Of {len(rows)} ratings, {len(unsure)} would stay"
                f" provisional and without a rank for good: {names}. Let the ladder play on"
                " until it rests, or tick the last box."
            )


@admin.register(Season)
class SeasonAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Adding a season closes the running one. It cannot be changed afterwards."""

    form = CloseSeasonForm
    list_display = ["name", "game", "closed_at"]
    list_filter = ["game"]

    def get_fields(self, request: HttpRequest, obj: Season | None = None) -> list[Any]:
        return ["game", "name", *(["closed_at"] if obj else ["standby", "despite_provisional"])]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        one_button = {"show_save_and_add_another": False, "show_save_and_continue": False}
        return super().add_view(request, form_url, {"title": "Close a season", **one_button})

    def response_post_save_add(self, request: HttpRequest, obj: Season) -> HttpResponseRedirect:
        return HttpResponseRedirect(obj.get_absolute_url())

    def has_change_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        obj.pk = close_season(game=obj.game, name=obj.name, standby=form.cleaned_data["standby"]).pk
