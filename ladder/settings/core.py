"""The apps, the address of the site, its mail and its logging."""

import os
import secrets
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from ladder.settings import variables
from ladder.settings.storage import SECRET_KEY_FILE

INSTALLED_APPS = [
    "ladder.site",  # first, since its base.html extends core's
    "ladder.core",
    "ladder.viewer",
    "ladder.mail",
    "ladder.accounts",
    "ladder.classes",
    "ladder.roster",
    "ladder.matches",
    "ladder.faults",
    "ladder.ratings",
    "ladder.analysis",
    "ladder.challenges",
    "ladder.tournaments",
    "ladder.tables",
    "ladder.connected",
    "ladder.submissions",
    "ladder.assignments",
    "ladder.similarity",
    "ladder.editor",
    "ladder.work",
    "ladder.copies",
    "ladder.ops",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "csp",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
AUTH_USER_MODEL = "accounts.User"
ROOT_URLCONF = "ladder.urls"
WSGI_APPLICATION = "ladder.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False

PASSWORD_HASHERS = [
    "ladder.accounts.hashers.Argon2",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # rehashed at the next sign-in
]

# `escalera up` writes the key file. A worker signs nothing, so any key does for it.
SECRET_KEY = variables.text("ESCALERA_SECRET_KEY") or (
    SECRET_KEY_FILE.read_text()
    if os.access(SECRET_KEY_FILE, os.R_OK)
    else secrets.token_urlsafe(50)
)

SITE_URL = variables.url(
    "ESCALERA_SITE_URL", "https", "http", example="https://ladder.example.org"
).rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += variables.text("ESCALERA_HOSTS").replace(",", " ").split()
if SITE_URL:
    if urlsplit(SITE_URL).path or not urlsplit(SITE_URL).hostname:
        raise ImproperlyConfigured("ESCALERA_SITE_URL must name a host, with no path after it.")
    ALLOWED_HOSTS.append(str(urlsplit(SITE_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

HTTPS = SITE_URL.startswith("https:")
PROXIES = variables.whole("ESCALERA_PROXIES", 1 if HTTPS else 0, least=0)
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# Django would have HSTS cover subdomains, and be preloaded. Those hosts are not ours to bind.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]

# Whether strangers can reach the site. `up` and `web` also set it, by where they listen.
ON_A_NETWORK = bool(PROXIES) or not all(map(variables.is_this_machine, ALLOWED_HOSTS))

METRICS_TOKEN = variables.text("ESCALERA_METRICS_TOKEN")

MAIL_URL = variables.url(
    "ESCALERA_MAIL_URL",
    *("smtp", "smtp+tls", "smtp+ssl", "smtp+plain"),
    example="smtp+tls://user:password@mail.example.org:587",
)
MAIL_SERVER_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
if MAIL_URL:
    if not SITE_URL:
        raise ImproperlyConfigured("ESCALERA_MAIL_URL needs ESCALERA_SITE_URL, for links in mail.")
    _server = urlsplit(MAIL_URL)
    if _server.scheme == "smtp" and not variables.is_this_machine(_server.hostname or ""):
        _server = _server._replace(scheme="smtp+tls")  # a letter may hold a link to an account
    globals().update(environ.Env.email_url_config(_server.geturl(), backend=MAIL_SERVER_BACKEND))
EMAIL_BACKEND = "ladder.mail.backend.Outbox"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = variables.text("ESCALERA_MAIL_FROM", f"escalera@{ALLOWED_HOSTS[-1]}")

# Static files are served from the packages themselves, so there is no collecting step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "ladder.viewer.finders.DrawingsFinder",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"keys": {"()": "ladder.core.log_filter.WithoutKeys"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "ladder": {"level": variables.choice("ESCALERA_LOG_LEVEL", "warning", "info").upper()},
        # Django's warnings quote the path of each refused request, and some paths are secrets.
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["keys"]},
        # The answer tells its sender what to do, and anyone could fill the log with these.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress": {"level": "ERROR"},
    },
}
