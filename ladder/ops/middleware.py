from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse

from ladder.core.middleware import View


def probes_by_any_name(get_response: View) -> View:
    """A scraper calls a container by whatever name it has. These answers hold no address."""
    probes = {reverse("healthz"), reverse("metrics")}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path in probes:
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware
