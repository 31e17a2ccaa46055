from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm
from django.core.validators import MaxLengthValidator
from django.http import HttpRequest

from ladder.accounts import access, attempts, services, tokens
from ladder.accounts.models import A_PERSON, USERNAME_RULE, USUAL_PLACES, Access, User
from ladder.core.errors import Refused

EMAIL_HELP = "Never shown. It lets you reset your password, and tells you if a bot breaks."
PASSWORD_HELP = "At least 8 characters, and not a common one."
LONGEST_TEXT = 1024  # of any field without a limit of its own, such as a password
MOST_PLACES = 10_000


class PlainForm(forms.Form):
    """Gives allauth's fields our words: a label and a help text for each name. And a limit."""

    words: dict[str, tuple[str, str]] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (label, help_text) in self.words.items():
            field = self.fields[name]
            field.label, field.help_text = label, help_text
            field.widget.attrs.pop("placeholder", None)
            if isinstance(field, forms.CharField) and field.max_length is None:
                field.validators.append(MaxLengthValidator(LONGEST_TEXT))


class SignInForm(PlainForm, allauth.LoginForm):  # type: ignore[misc]
    words = {
        "login": ("Username", ""),
        "password": ("Password", ""),
        "remember": ("Stay signed in on this computer", ""),
    }

    def clean(self) -> Any:
        try:
            return super().clean()
        except Refused as refusal:  # too many wrong passwords
            raise forms.ValidationError(refusal.message, code=refusal.code) from refusal


class SignUpForm(PlainForm, allauth.SignupForm):  # type: ignore[misc]
    words = {
        "username": ("Username", f"Shown beside your bots. {USERNAME_RULE}"),
        "email": ("Email (optional)", EMAIL_HELP),
        "password1": ("Password", PASSWORD_HELP),
        "password2": ("Password again", ""),
    }

    def __init__(self, *, invitation: str | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.invitation = invitation
        if not settings.MAIL_URL:
            del self.fields["email"]

    def save(self, request: HttpRequest) -> User:
        # Hashing the password is slow, so it stays out of the transaction.
        user: User = get_adapter().save_user(request, User(), self, commit=False)
        services.join(user, invitation=self.invitation)
        return user


def _check_own_password(request: HttpRequest, password: str) -> None:
    if isinstance(request.user, User) and not request.user.has_usable_password():
        raise forms.ValidationError("You have no password yet. Set one on your account's page.")
    try:
        tokens.sign_in(request, username=request.user.get_username(), password=password)
    except Refused as refusal:
        wrong = refusal.code == "forbidden"
        raise forms.ValidationError(
            "That is not your password." if wrong else refusal.message
        ) from refusal


NEW_PASSWORD = {
    "password1": ("New password", PASSWORD_HELP),
    "password2": ("New password again", ""),
}


class ChangePasswordForm(PlainForm, allauth.ChangePasswordForm):  # type: ignore[misc]
    words = {"oldpassword": ("Current password", ""), **NEW_PASSWORD}
    revoke = forms.BooleanField(
        label="Revoke my API tokens too",
        required=False,
        initial=True,
        help_text="Whoever knew the old password could have made one.",
    )

    def __init__(self, *, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_oldpassword(self) -> None:
        _check_own_password(self.request, self.cleaned_data["oldpassword"])

    def save(self) -> None:
        super().save()
        if self.cleaned_data["revoke"]:
            tokens.revoke(user=self.user)


class SetPasswordForm(PlainForm, allauth.SetPasswordForm):  # type: ignore[misc]
    words = NEW_PASSWORD


class AskForResetForm(PlainForm, allauth.ResetPasswordForm):  # type: ignore[misc]
    words = {"email": ("Email", "The address on your account.")}

    def save(self, request: HttpRequest) -> None:
        attempts.count(attempts.RESETS, request, self.cleaned_data["email"])
        super().save(request)


class ResetPasswordForm(PlainForm, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    words = NEW_PASSWORD

    def save(self) -> None:
        super().save()
        tokens.revoke(user=self.user)  # whoever knew the old password could have made one


class ConfirmedForm(forms.Form):
    """For a change that someone at an unattended computer must not be able to make."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        max_length=LONGEST_TEXT,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request.POST or None, **kwargs)
        self.request = request

    def clean_password(self) -> None:
        _check_own_password(self.request, self.cleaned_data["password"])


class EmailForm(ConfirmedForm):
    email = forms.EmailField(required=False, max_length=254, help_text=EMAIL_HELP)
    field_order = ["email", "password"]


class RevokeForm(forms.Form):
    key = forms.CharField(required=False, empty_value=None, max_length=LONGEST_TEXT)


class AccessForm(forms.Form):
    private = forms.TypedChoiceField(
        label="Who may read the site",
        choices=[(False, "Anyone"), (True, "Only people with an account")],
        coerce=lambda choice: choice == "True",
        widget=forms.RadioSelect,
        initial=True,
    )
    signup = forms.ChoiceField(
        label="Who may sign up",
        choices=dict(Access.Signup.choices) | {"open": "Anyone, if the site is public"},
        widget=forms.RadioSelect,
        initial=Access.Signup.INVITE,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, value in access.from_variables().items():
            self.initial[name] = value
            self.fields[name].disabled = True
            variable = access.VARIABLES[name]
            self.fields[name].help_text = f"{variable} decides this, for as long as it is set."

    def clean(self) -> None:
        super().clean()
        chosen = self.cleaned_data.get("private"), self.cleaned_data.get("signup")
        is_a_choice = not all(self.fields[name].disabled for name in access.VARIABLES)
        if is_a_choice and chosen == (True, Access.Signup.OPEN):
            self.add_error(
                "private" if settings.SIGNUP else "signup",
                "A site is not private if anyone may sign up.",
            )


class SetupForm(PlainForm, AccessForm, UserCreationForm):  # type: ignore[type-arg]
    places = forms.IntegerField(
        label="Places on the invitation",
        initial=USUAL_PLACES,
        min_value=1,
        max_value=MOST_PLACES,
        help_text="How many accounts the link can make. You can make more links later.",
    )
    unwanted = forms.ModelMultipleChoiceField(
        User.objects.filter(A_PERSON, is_active=True).order_by("username"),
        label="These accounts exist already",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They can read even a private site. Tick any that you want to disable.",
    )
    words = {
        "username": ("Username", USERNAME_RULE),
        "password1": ("Password", PASSWORD_HELP),
        "password2": ("Password again", ""),
    }
    field_order = ["username", "password1", "password2", "private", "signup", "places"]

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.fields["unwanted"].choices:  # type: ignore[attr-defined]
            self.fields["unwanted"].widget = forms.MultipleHiddenInput()
