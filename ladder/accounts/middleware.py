from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh

from ladder.accounts import access, may
from ladder.core.middleware import View

# These decide for themselves who may read them.
OWN_RULES = ("/accounts/", "/api/", "/healthz", "/metrics")
UNSENT_FORM = "unsent_form"


def private_mode(get_response: View) -> View:
    """On a private site, every page needs an account."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(OWN_RULES) or may.read_site(request.user, access.of(request)):
            return get_response(request)
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return redirect_to_login(request.get_full_path())

    return middleware


def back_to_the_button(get_response: View) -> View:
    """For a button pressed after the session has ended. Nothing of its form is kept.

    Sign-in then leads to the page that had the button, since the form's address may be no page.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        page = request.headers.get("Referer")
        if (
            request.method == "POST"
            and page
            and response.get("Location") == redirect_to_login(request.get_full_path()).url
            and url_has_allowed_host_and_scheme(page, request.get_host())
        ):
            request.session[UNSENT_FORM] = True
            return redirect_to_login(page)
        return response

    return middleware
