"""Where staff pause a ladder and close a season."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from engine import GAMES, load_game
from ladder.core.errors import Refused
from ladder.ratings.models import Ladder, Season
from ladder.ratings.seasons import clean_name, close_season


@admin.register(Ladder)
class LadderAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    fields = list_display = ("game", "paused", "resting", "pin_doubt", "fitted_at")
    list_editable = ["paused"]
    readonly_fields = ["game", "resting", "pin_doubt", "fitted_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        # Workers and the scheduler are writing the other fields.
        obj.save(update_fields=["paused"])


class CloseSeasonForm(forms.ModelForm):  # type: ignore[type-arg]
    # Closing cannot be undone, so no game is chosen by default.
    game = forms.ChoiceField(
        choices=[("", "Choose a game"), *((game, load_game(game).title) for game in GAMES)]
    )
    standby = forms.BooleanField(
        required=False,
        label="Send the bots to standby",
        help_text="For a new class: only the house's bots stay on the ladder. No rating is lost.",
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


@admin.register(Season)
class SeasonAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Adding a season closes the running one. It cannot be changed afterwards."""

    form = CloseSeasonForm
    list_display = ["name", "game", "closed_at"]
    list_filter = ["game"]

    def get_fields(self, request: HttpRequest, obj: Season | None = None) -> list[Any]:
        return ["game", "name", "closed_at" if obj else "standby"]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return super().add_view(request, form_url, {"title": "Close a season"})

    def has_change_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        obj.pk = close_season(**form.cleaned_data).pk
