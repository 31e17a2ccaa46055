from django import forms

from ladder.roster.models import NAME_LENGTH


class RenameForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
        help_text="It keeps its versions, ratings and matches. Use the new name when you submit.",
    )
