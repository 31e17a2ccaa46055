from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django_htmx.http import HttpResponseClientRefresh

View = Callable[[HttpRequest], HttpResponse]

# These decide for themselves who may read them.
OWN_RULES = ("/accounts/", "/api/", "/healthz", "/metrics")


def private_mode(get_response: View) -> View:
    """On a private site, every page needs an account."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not settings.PRIVATE or request.path.startswith(OWN_RULES):
            return get_response(request)
        if request.user.is_authenticated:
            response = get_response(request)
            patch_cache_control(response, private=True)
            return response
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return redirect_to_login(request.get_full_path())

    return middleware
