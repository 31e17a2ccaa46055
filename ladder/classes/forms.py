from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordMixin
from django.core import signing

from ladder.accounts.forms import NEW_PASSWORD, PlainForm
from ladder.accounts.models import USERNAME_RULE, User
from ladder.classes import reading
from ladder.classes.models import TEXT_LENGTH, Member, is_made_up
from ladder.classes.planning import Plan
from ladder.classes.reading import Row


class FileForm(forms.Form):
    file = forms.FileField(
        label="The list, as a CSV file",
        help_text="An export of Canvas, Moodle or Gradescope, or your own, with any of the columns"
        f" {', '.join(Member.FIELDS)}.",
    )


class PreviewForm(forms.Form):
    """It carries the rows from the preview to the import, with what the preview showed."""

    seen = forms.CharField(widget=forms.HiddenInput)

    @classmethod
    def of(cls, rows: list[Row], plan: Plan) -> "PreviewForm":
        seen = [[astuple(row) for row in rows], plan.digest()]
        return cls(initial={"seen": signing.dumps(seen, salt=__name__, compress=True)})

    def clean_seen(self) -> tuple[list[Row], str]:
        try:
            rows, digest = signing.loads(self.cleaned_data["seen"], salt=__name__)
        except signing.BadSignature as error:
            raise forms.ValidationError("Choose the file again.") from error
        return [Row(*row) for row in rows], digest


def _text(**options: Any) -> forms.CharField:
    # With the value that the page showed, so that a stale page saves only what was edited on it.
    return forms.CharField(required=False, show_hidden_initial=True, **options)


class MemberForm(forms.Form):
    name = _text()
    student_id = _text()
    email = _text()
    section = _text()
    team = _text(
        widget=forms.TextInput({"list": "teams", "autocomplete": "off"}),
        help_text="A new name makes a new team. Bots stay with the owner that they have.",
    )

    def clean(self) -> dict[str, str]:
        values = {name: reading.tidy(value) for name, value in self.cleaned_data.items()}
        for name, value in values.items():
            if value and (problem := reading.problem_with(name, value)):
                self.add_error(name, problem)
        return values

    def changes(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class NewMemberForm(MemberForm):
    username = _text(help_text="Everyone sees it. Leave it empty to let them choose.")
    field_order = ["name", "username"]

    def clean(self) -> dict[str, str]:
        values = super().clean()
        if not (self.errors or any(values.get(key) for key in Member.KEYS)):
            raise forms.ValidationError("Give a username, a student id or an email address.")
        return values

    def row(self) -> Row:
        return Row(0, {name: value for name, value in self.cleaned_data.items() if value})


class ArchiveForm(forms.Form):
    cohort = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(
        label="A name for this term", max_length=TEXT_LENGTH, help_text="Such as Autumn 2026."
    )


class ClaimForm(PlainForm, SetPasswordMixin, forms.ModelForm):  # type: ignore[type-arg]
    """A member chooses a password, and a username if the list gave them none."""

    password1, password2 = SetPasswordMixin.create_password_fields()
    words = {"username": ("Username", f"Shown beside your bots. {USERNAME_RULE}"), **NEW_PASSWORD}

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        username = self.fields["username"]
        username.required = False
        if not is_made_up(self.instance.username):
            username.disabled, username.help_text = True, "You sign in with this."

    def clean_username(self) -> str:
        chosen: str = self.cleaned_data["username"] or self.instance.username
        others = Member.objects.current().exclude(user=self.instance)
        if chosen != self.instance.username and others.filter(username__iexact=chosen).exists():
            raise forms.ValidationError("That name is taken. Choose another.")
        return chosen

    def clean(self) -> None:
        super().clean()
        self.validate_passwords()
        self.validate_password_for_user(self.instance)
