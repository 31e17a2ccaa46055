"""A button pressed after the session has ended. Nothing of its form is kept."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.http import url_has_allowed_host_and_scheme

from ladder.core.middleware import View

_KEY = "unsent_form"


def back_to_the_button(get_response: View) -> View:
    """Sign-in leads to the page that had the button, since the form's address may be no page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        page = request.headers.get("Referer")
        if (
            request.method == "POST"
            and page
            and response.get("Location") == redirect_to_login(request.get_full_path()).url
            and url_has_allowed_host_and_scheme(page, request.get_host())
        ):
            request.session[_KEY] = True
            return redirect_to_login(page)
        return response

    return middleware


def say_that_nothing_was_done(request: HttpRequest, **_: object) -> None:
    if request.session.pop(_KEY, False):
        messages.warning(request, "You were signed out, so nothing was done. Try it again.")
