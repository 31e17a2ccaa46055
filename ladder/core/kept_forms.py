"""What was typed outlives the session: after signing in, a user is back at the form, filled in.

Nothing is ever sent on their behalf. They look it over and press the button again.
"""

import secrets
from datetime import timedelta
from http import HTTPStatus
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import resolve_url
from django.urls import is_valid_path, reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from ladder.core import error_pages
from ladder.core.handlers import View
from ladder.core.models import KeptForm

COOKIE = "kept_form"
KEPT_FOR = timedelta(hours=1)
# Anyone can have a form kept, so the room that they take together has a bound.
MOST_FORMS = 200
MOST_CHARACTERS = 1_000_000


def keep_across_sign_in(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        asks_to_sign_in = request.method == "POST" and _is_redirect_to_sign_in(response)
        if asks_to_sign_in and request.user.is_anonymous and (page := _page_of_form(request)):
            return _keep(request, page, redirect_to_login(page))
        # If the browser named no page, the sign-in leads to the address of a button.
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and _kept_for(request).exists():
            return HttpResponseRedirect(_page_above(request.path))
        return response

    return middleware


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a wrong CSRF token. Our own form, as after a sign-in in another tab, is refilled."""
    has_cookies = settings.CSRF_COOKIE_NAME in request.COOKIES
    if has_cookies and "Referer" in request.headers and (page := _page_of_form(request)):
        return _keep(request, page, HttpResponseRedirect(page))
    cause = "The form is out of date, came from another site, or was sent without cookies."
    cure = "Go back, reload the page and send it again."
    return error_pages.answer(request, "forbidden", f"{cause} {cure}")


def refill(request: HttpRequest, form: object) -> KeptForm | None:
    """Take what was kept for this page, if anything was, and put it into the page's form."""
    is_whole_page = request.method == "GET" and "HX-Request" not in request.headers
    if not (is_whole_page and COOKIE in request.COOKIES and (kept := _kept_for(request).first())):
        return None
    if isinstance(form, forms.BaseForm) and kept.fields:
        typed = QueryDict(kept.fields)
        for name, field in form.fields.items():
            if not field.widget.value_omitted_from_data(typed, {}, name):
                value = field.widget.value_from_datadict(typed, {}, name)
                form.initial = {**form.initial, name: value}
    kept.delete()
    return kept


def forget_old() -> None:
    """A chore for the scheduler."""
    KeptForm.objects.filter(sent__lt=timezone.now() - KEPT_FOR).delete()


def _is_redirect_to_sign_in(response: HttpResponseBase) -> bool:
    sign_in_pages = resolve_url(settings.LOGIN_URL), reverse("admin:login")
    return isinstance(response, HttpResponseRedirect) and response.url.startswith(
        tuple(f"{page}?next=" for page in sign_in_pages)
    )


def _page_of_form(request: HttpRequest) -> str | None:
    """None for a form from another site, which must not put words into ours."""
    ours = {request.get_host()}
    senders = [request.headers[name] for name in ("Origin", "Referer") if name in request.headers]
    if not all("://" in each and url_has_allowed_host_and_scheme(each, ours) for each in senders):
        return None
    address = urlsplit(request.headers.get("Referer", request.get_full_path()))
    page = address._replace(scheme="", netloc="").geturl()
    return page if url_has_allowed_host_and_scheme(page, None) else None


def _keep(request: HttpRequest, page: str, response: HttpResponse) -> HttpResponse:
    typed = request.POST.copy()
    for name in request.POST:
        if "password" in name or name == "csrfmiddlewaretoken":
            del typed[name]
    fields = typed.urlencode()
    fits = len(fields) <= MOST_CHARACTERS
    kept = KeptForm.objects.create(
        key=secrets.token_urlsafe(),
        page=urlsplit(page).path,
        fields=fields if fits else "",
        complete=fits and not request.FILES,
    )
    KeptForm.objects.filter(pk__lte=kept.pk - MOST_FORMS).delete()
    response.set_cookie(
        COOKIE, kept.key, KEPT_FOR, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


def _kept_for(request: HttpRequest) -> QuerySet[KeptForm]:
    return KeptForm.objects.filter(key=request.COOKIES.get(COOKIE, ""), page=request.path)


def _page_above(path: str) -> str:
    above = (f"{parent}/" for parent in PurePosixPath(path).parents)
    return next(filter(is_valid_path, above), "/")
