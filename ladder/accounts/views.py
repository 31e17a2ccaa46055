from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from ladder.accounts import access, attempts, services, tokens
from ladder.accounts.forms import ConfirmedForm, EmailForm, RevokeForm, SignInForm, SignUpForm
from ladder.accounts.models import Access, User
from ladder.core.errors import Refused
from ladder.core.queries import paginate

NOT_SET_UP = (
    "Sign-up is closed, as this site is not set up yet. Whoever runs it must first open the link"
    " that it printed when it started."
)
TOKENS_A_PAGE = 20
NEW_TOKEN = "new_token"
SECONDS_TO_ARRIVE = 300


def member(request: HttpRequest) -> User:
    """The user of a view that is behind `login_required`."""
    return cast(User, request.user)


def school_name() -> str:
    """What its sign-in is called, if this site has one."""
    return settings.OIDC_NAME if settings.OIDC_URL else ""


class SignIn(allauth.LoginView):  # type: ignore[misc]
    def form_invalid(self, form: SignInForm) -> HttpResponse:
        response: HttpResponse = super().form_invalid(form)
        if form.has_error("__all__", "throttled"):
            response.status_code = 429
            response["Retry-After"] = 60 * attempts.PASSWORDS.minutes
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {
            **super().get_context_data(**kwargs),
            "has_mail": bool(settings.MAIL_URL),
            "access": access.of(self.request),
            "school": school_name(),
        }


class SignUp(allauth.SignupView):  # type: ignore[misc]
    def is_open(self) -> bool:
        signup = access.of(self.request).signup
        if signup == Access.Signup.CLOSED and settings.ON_A_NETWORK and not access.is_set_up():
            raise Refused(NOT_SET_UP, code="forbidden")
        if signup == Access.Signup.CLOSED:
            raise Refused("Sign-up is closed. Ask staff for an account.", code="forbidden")
        if signup == Access.Signup.INVITE:
            if "key" not in self.kwargs:
                raise Refused("Sign-up is by invitation. Ask staff for a link.", code="forbidden")
            services.check_invitation(self.kwargs["key"])
        return True

    def post(self, request: HttpRequest, **kwargs: str) -> HttpResponse:
        attempts.count(attempts.SIGN_UPS, request)
        return cast(HttpResponse, super().post(request, **kwargs))

    def get_form_kwargs(self) -> dict[str, Any]:
        by_invitation = access.of(self.request).signup == Access.Signup.INVITE
        invitation = self.kwargs["key"] if by_invitation else None
        return {**super().get_form_kwargs(), "invitation": invitation}

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        try:
            return cast(HttpResponse, super().form_valid(form))
        except IntegrityError:
            form.add_error("username", "That name was taken a moment ago. Choose another.")
            return cast(HttpResponse, self.form_invalid(form))


class ChangePassword(allauth.PasswordChangeView):  # type: ignore[misc]
    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponse:
        if not settings.MAIL_URL:
            raise Refused(
                "This site sends no mail. If you forget your password, ask staff to set a new one.",
                code="forbidden",
            )
        return view(request, **kwargs)

    return guarded


@login_required
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "account/account.html", {"has_mail": bool(settings.MAIL_URL)})


@needs_mail
@login_required
def email(request: HttpRequest) -> HttpResponse:
    user = member(request)
    form = EmailForm(request, initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, f"Your email address is {'saved' if user.email else 'removed'}.")
        return redirect("account")
    return render(request, "account/email.html", {"form": form})


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    form = ConfirmedForm(request)
    if form.is_valid():
        services.delete(member(request))
        auth.logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    return render(request, "account/delete.html", {"form": form})


@login_required
def list_tokens(request: HttpRequest) -> HttpResponse:
    """A new secret waits in a cookie, which only the arrival of the page that shows it removes."""
    if request.method == "POST":
        return _issue_token(request)
    secret = request.get_signed_cookie(NEW_TOKEN, None, salt=str(request.session.session_key))
    page = paginate(request, tokens.of(member(request)), TOKENS_A_PAGE)
    response = render(request, "account/tokens.html", {"page": page, "secret": secret})
    if secret:
        response.delete_cookie(NEW_TOKEN, request.path)
    return response


def _issue_token(request: HttpRequest) -> HttpResponse:
    """If the very same form comes again, nobody saw its first token, so this takes its place."""
    form, last = request.POST.get("csrfmiddlewaretoken"), request.session.get("last_token")
    if form and last and last["form"] == form:
        tokens.revoke(user=member(request), key=last["key"])
    secret = tokens.issue(user=member(request))
    request.session["last_token"] = {"form": form, "key": tokens.key_of(secret)}
    response = redirect("tokens")
    response.set_signed_cookie(
        NEW_TOKEN,
        secret,
        salt=str(request.session.session_key),
        max_age=SECONDS_TO_ARRIVE,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@require_POST
@login_required
def revoke_tokens(request: HttpRequest) -> HttpResponse:
    form = RevokeForm(request.POST)
    if form.is_valid():
        if count := tokens.revoke(user=member(request), key=form.cleaned_data["key"]):
            messages.success(request, f"Revoked {count} token{pluralize(count)}.")
        else:
            messages.info(request, "That was already revoked.")
    return redirect("tokens")
