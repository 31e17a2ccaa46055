"""What the forms of several apps share."""

from django import forms

from engine import GAMES, load_game
from ladder.core.errors import Refused

GAME_CHOICES = [(name, load_game(name).title) for name in GAMES]


def show_refusal(form: forms.Form, refusal: Refused) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
