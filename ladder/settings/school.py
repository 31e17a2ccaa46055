"""The school's sign-in, by OpenID Connect."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from ladder.settings import variables
from ladder.settings.core import INSTALLED_APPS

OIDC_URL = variables.url(
    "ESCALERA_OIDC_URL", "https", "http", example="https://login.example.edu"
).rstrip("/")
OIDC_NAME = variables.text("ESCALERA_OIDC_NAME", "your school")

INSTALLED_APPS += ["allauth.socialaccount"]  # on every site, so that all backups have its tables
SOCIALACCOUNT_ADAPTER = "ladder.classes.school.Adapter"
# A link, since the policy for forms would have to name every host that the provider passes on to.
SOCIALACCOUNT_LOGIN_ON_GET = True

if OIDC_URL:
    _url = urlsplit(OIDC_URL)
    if _url.scheme == "http" and not variables.is_this_machine(_url.hostname or ""):
        raise ImproperlyConfigured("ESCALERA_OIDC_URL must start with https://.")
    _app = {
        "provider_id": "school",
        "name": OIDC_NAME,
        "client_id": variables.text("ESCALERA_OIDC_CLIENT_ID"),
        "secret": variables.text("ESCALERA_OIDC_SECRET"),
        "settings": {"server_url": OIDC_URL, "oauth_pkce_enabled": True},
    }
    if not (_app["client_id"] and _app["secret"]):
        raise ImproperlyConfigured(
            "ESCALERA_OIDC_URL needs ESCALERA_OIDC_CLIENT_ID and ESCALERA_OIDC_SECRET."
        )
    INSTALLED_APPS += ["allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_app], "SCOPE": ["openid", "email"]}}
