"""What the forms of several apps share."""

from django import forms

from engine.registry import offered_games
from ladder.core.errors import Refused


def game_choices() -> list[tuple[str, str]]:
    return [(game.name, game.title) for game in offered_games()]


def show_refusal(form: forms.Form, refusal: Refused) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
