"""Every form acts once: a double click or a reload gets the answer that the first click got.

Django masks the CSRF token anew for each page that it draws. So two requests with the same token
and the same fields are one form sent twice, while the same form on a fresh page is a new request.
"""

import hashlib
import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, IntegrityError, transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ladder.core import error_pages
from ladder.core.handlers import View
from ladder.core.models import SentForm

REMEMBERED_FOR = timedelta(minutes=2)
WAIT_SECONDS = 30
POLL_SECONDS = 0.1
STILL_AT_WORK = "The site is still working on that form. Reload in a minute."


def _is_form(request: HttpRequest) -> bool:
    """Whether a page's form sent this, as opposed to a script."""
    is_page = not request.path.startswith("/api/")
    return request.method == "POST" and is_page and "csrfmiddlewaretoken" in request.POST


def act_once(get_response: View) -> View:
    """It stands outside the session's middleware, since a repeated sign-up needs its cookies."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not _is_form(request):
            return get_response(request)
        fingerprint = _fingerprint(request)
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            first = SentForm.objects.filter(pk=fingerprint, sent__range=_lately()).first()
            if first is None and (claim := _claim(request, fingerprint)):
                return _remember(claim, get_response(request))
            if first and first.location:
                return _answer_again(first)
            time.sleep(POLL_SECONDS)
        return error_pages.answer(request, "conflict", STILL_AT_WORK)

    return middleware


def _fingerprint(request: HttpRequest) -> str:
    """The origin is part of it, so another site cannot have a sign-in of its own repeated here."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, digest.hexdigest()))
    address = request.headers.get("Origin"), request.get_full_path()
    return _keyed_hash(repr((address, list(request.POST.lists()), files)))


def _keyed_hash(text: str) -> str:
    """Keyed, because the text may hold a password."""
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()


def _lately() -> tuple[datetime, datetime]:
    """On both sides of now, in case the clock was set back."""
    now = timezone.now()
    return now - REMEMBERED_FOR, now + REMEMBERED_FOR


def _claim(request: HttpRequest, fingerprint: str) -> SentForm | None:
    """None if the same form has just been claimed by another request."""
    browser = _keyed_hash(request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""))
    try:
        with transaction.atomic():
            SentForm.objects.exclude(sent__range=_lately()).delete()
            claim = SentForm.objects.create(fingerprint=fingerprint, browser=browser)
            # Whoever sends one form, then another, then goes back to the first, means it.
            SentForm.objects.filter(browser=browser).exclude(location="").delete()
            return claim
    except IntegrityError:
        return None


def _remember(claim: SentForm, response: HttpResponseBase) -> HttpResponseBase:
    """A form that worked redirects. Any other may be sent again, and may work then."""
    row = SentForm.objects.filter(pk=claim.pk)
    with suppress(DatabaseError):  # the form has acted, so its own answer is the true one
        if isinstance(response, HttpResponseRedirect):
            cookies = [cookie.OutputString() for cookie in response.cookies.values()]
            row.update(location=response.url, cookies=cookies, sent=timezone.now())
        else:
            row.delete()
    return response


def _answer_again(first: SentForm) -> HttpResponseRedirect:
    response = HttpResponseRedirect(first.location)
    for cookie in first.cookies:
        response.cookies.load(cookie)
    return response
