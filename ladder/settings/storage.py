"""Where the data lives: SQLite files in the data folder, or PostgreSQL and Redis."""

import logging
import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from ladder.settings import variables

DATA = Path(variables.text("ESCALERA_DATA", user_data_dir("escalera"))).expanduser().absolute()
SECRET_KEY_FILE = DATA / "secret-key"
BROKER_FILE = DATA / "broker.sqlite3"


def _redis(url: str) -> tuple[str, dict[str, Any] | None]:
    """The address without its TLS options, and those. Celery alone would verify no certificate."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url, None
    query = dict(parse_qsl(parts.query))
    tls: dict[str, Any] = {name: query.pop(name) for name in list(query) if name.startswith("ssl_")}
    # redis-py spells it `required`, and kombu `CERT_REQUIRED`.
    asked = tls.get("ssl_cert_reqs", "required").upper().removeprefix("CERT_")
    if asked not in ("REQUIRED", "OPTIONAL", "NONE"):
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs must be required or none.")
    by_name = variables.SWITCH.get(tls.get("ssl_check_hostname", "yes").lower(), True)
    tls["ssl_cert_reqs"] = ssl.VerifyMode[f"CERT_{asked}"]
    tls["ssl_check_hostname"] = by_name and asked != "NONE"
    # With `rediss` in the address, kombu would put its own options in place of ours.
    return parts._replace(scheme="redis", query=urlencode(query)).geturl(), tls


REDIS_URL, REDIS_TLS = _redis(
    variables.url("REDIS_URL", "redis", "rediss", example="redis://localhost:6379/0")
)


def _warn_if_unverified(options: dict[str, Any]) -> None:
    """Refusing would stop the sites that already run with `sslmode=require`."""
    mode = options.get("sslmode") or os.environ.get("PGSSLMODE")
    authority = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    # libpq verifies the certificate if this file is there, and says nothing if it is not.
    file = authority or os.path.expanduser("~/.postgresql/root.crt")  # noqa: PTH111
    if mode == "require" and not os.access(file, os.F_OK):
        logging.getLogger(__name__).warning(
            "sslmode=require encrypts, but does not verify that the server is your database. In"
            " DATABASE_URL, use sslmode=verify-full&sslrootcert=/path/ca.pem, with the"
            " certificate of the authority that signed the server's."
        )


def _database(url: str) -> dict[str, Any]:
    database: dict[str, Any] = environ.Env.db_url_config(url or "sqlite://")
    if not url:
        database["NAME"] = str(DATA / "escalera.sqlite3")
    if not database.get("NAME") or database["NAME"] == ":memory:":
        raise ImproperlyConfigured("DATABASE_URL must end with the name of a database.")
    if database["ENGINE"].endswith("sqlite3"):
        options = {
            # A transaction that starts as a reader fails at once if it must wait to write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Each thread has a cache, which any other's write empties. So it is small: 256 KB.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            " PRAGMA cache_size=-256;",
        }
    else:
        options = {"connect_timeout": 5}
        # A cursor does not outlive its transaction behind a pooler such as PgBouncer.
        database["DISABLE_SERVER_SIDE_CURSORS"] = True
        if not os.access(os.path.expanduser("~"), os.X_OK):  # noqa: PTH111 (Path.home may raise)
            # libpq looks there for a client certificate, and if it may not look, gives up on TLS.
            os.environ["HOME"] = "/nonexistent"
        _warn_if_unverified(database.get("OPTIONS", {}))
    options |= database.get("OPTIONS", {})
    return database | {"OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


DATABASES = {
    "default": _database(
        variables.url(
            "DATABASE_URL",
            *("postgres", "postgresql", "sqlite"),
            example="postgres://user:password@localhost/escalera",
        )
    )
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Rate limits are counted here, so every web process must share it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}
