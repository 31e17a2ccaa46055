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
    file = forms.FileField(required=False, allow_empty_file=True)
    code = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 22, "spellcheck": "false", "wrap": "off"}),
    )
    standby = forms.BooleanField(
        required=False,
        label="Keep it on standby",
        help_text="It is checked but stays off the ladder, so you can try it in a challenge first.",
    )

    def clean(self) -> None:
        """A file takes the place of pasted code."""
        if self.cleaned_data.get("file") is None and not self.data.get("code", "").strip():
            self.add_error("file", "Choose a file, or paste your code below.")

    def content(self) -> tuple[str, bytes]:
        """The name and the bytes of what was sent."""
        if (file := self.cleaned_data["file"]) is not None:
            return file.name, file.read()
        return "bot.py", self.cleaned_data["code"].encode()


class RenameForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
        help_text="It keeps its versions, ratings and matches. Use the new name when you submit.",
    )
