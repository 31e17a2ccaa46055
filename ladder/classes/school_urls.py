"""Loaded only where the school's sign-in is set up, since its libraries take memory."""

import logging
from collections.abc import Callable

from allauth.socialaccount.providers.openid_connect import views as allauth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path
from requests import RequestException

from ladder.core.errors import Refused

View = Callable[..., HttpResponse]

logger = logging.getLogger(__name__)


def needs_provider(view: View) -> View:
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            return view(request, provider_id)
        except RequestException as error:
            logger.warning("ESCALERA_OIDC_URL does not answer as a provider: %s", error)
            message = f"The site cannot reach {settings.OIDC_NAME}. Try again, or tell staff."
            raise Refused(message, code="unavailable") from error

    return guarded


# allauth finds its views by these names.
urlpatterns = [
    path("login/", needs_provider(allauth.login), name="openid_connect_login"),
    path("login/callback/", needs_provider(allauth.callback), name="openid_connect_callback"),
]
