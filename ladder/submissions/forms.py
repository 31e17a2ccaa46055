from django import forms

from ladder.core.forms import game_choices
from ladder.roster.models import NAME_LENGTH


class UploadForm(forms.Form):
    game = forms.ChoiceField(choices=game_choices)
    name = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "list": "own-names"}),
        help_text="Use the name of one of your bots to add a version to it.",
    )
    owner = forms.CharField(required=False)
    file = forms.FileField(allow_empty_file=True, error_messages={"required": "Choose a file."})
    standby = forms.BooleanField(
        required=False,
        label="Keep it on standby",
        help_text="It is checked but stays off the ladder, so you can try it in a challenge first.",
    )


class RenameForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
        help_text="It keeps its versions, ratings and matches. Use the new name when you submit."
        " Closed seasons and ended tournaments keep the old one.",
    )


class StaffRenameForm(RenameForm):
    in_the_past = forms.BooleanField(
        required=False,
        label="In closed seasons and ended tournaments too",
        help_text="They then show this name and its owner's present one. That cannot be undone.",
    )
