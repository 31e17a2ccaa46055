"""Where the data lives: SQLite files in the data folder, or PostgreSQL and Redis."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from ladder.settings import variables
from ladder.settings.variables import is_this_machine

DATA = Path(variables.text("ESCALERA_DATA", user_data_dir("escalera"))).expanduser().absolute()
SECRET_KEY_FILE = DATA / "secret-key"
BROKER_FILE = DATA / "broker.sqlite3"
GAMES_FILE = DATA / "games.json"


def _redis(url: str) -> tuple[str, dict[str, Any] | None]:
    """The address without its TLS options, and those. Celery alone would verify no certificate."""
    parts = urlsplit(url)
    if parts.scheme == "redis" and parts.password and not is_this_machine(parts.hostname or ""):
        raise ImproperlyConfigured(
            "REDIS_URL must not send a password to another machine without TLS. Start it with"
            " rediss://, or with redis+plain:// if you trust the network between them."
        )
    if parts.scheme != "rediss":
        return url.replace("redis+plain:", "redis:", 1), None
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
    variables.url("REDIS_URL", "redis", "rediss", "redis+plain", example="redis://localhost:6379/0")
)


def _verified_tls(database: dict[str, Any]) -> dict[str, str]:
    """For a server on another machine. Left alone, libpq would trust anyone who answered."""

    def given(option: str) -> str:
        value = database.get("OPTIONS", {}).get(option) or os.environ.get(f"PG{option.upper()}")
        return str(value or "")

    hosts = given("hostaddr") or database["HOST"] or given("host")
    if given("sslmode") or all(map(is_this_machine, hosts.split(","))):
        return {}
    usual_file = os.path.expanduser("~/.postgresql/root.crt")  # noqa: PTH111
    if given("sslrootcert") or os.access(usual_file, os.F_OK):
        return {"sslmode": "verify-full"}
    # The libpq that comes with psycopg does not know where this system keeps its authorities.
    authorities = ssl.get_default_verify_paths().cafile or "system"
    return {"sslmode": "verify-full", "sslrootcert": authorities}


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
            # With FULL, a commit is on the disk before anyone is told of it.
            # Each thread has a cache, which any other's write empties. So it is small: 256 KB.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            " PRAGMA cache_size=-256;",
        }
    else:
        options = {"connect_timeout": 5, **_verified_tls(database)}
        # A cursor does not outlive its transaction behind a pooler such as PgBouncer.
        database["DISABLE_SERVER_SIDE_CURSORS"] = True
        if not os.access(os.path.expanduser("~"), os.X_OK):  # noqa: PTH111 (Path.home may raise)
            # libpq looks there for a client certificate, and if it may not look, gives up on TLS.
            os.environ["HOME"] = "/nonexistent"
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
DATABASE_ROUTERS = ["ladder.ops.routing.Router"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The API's requests are counted here, so every web process must share it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}
