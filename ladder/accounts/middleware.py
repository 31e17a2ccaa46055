from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh

from ladder.accounts import access, may
from ladder.core.middleware import View

# These decide for themselves who may read them.
OWN_RULES = ("/accounts/", "/api/", "/healthz", "/metrics")


def private_mode(get_response: View) -> View:
    """On a private site, every page needs an account."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(OWN_RULES) or may.read_site(request.user, access.of(request)):
            return get_response(request)
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return redirect_to_login(request.get_full_path())

    return middleware
