"""Where the data lives: SQLite files in the data folder, or PostgreSQL and Redis."""

from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from ladder.settings import variables

DATA = Path(variables.text("ESCALERA_DATA", user_data_dir("escalera"))).expanduser().absolute()
SECRET_KEY_FILE = DATA / "secret-key"
BROKER_FILE = DATA / "broker.sqlite3"

REDIS_URL = variables.url("REDIS_URL", "redis", "rediss", example="redis://localhost:6379/0")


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
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;",
        }
    else:
        # The server ends the transaction of a frozen worker, whose locks would stop all others.
        options = {"connect_timeout": 5, "options": "-c idle_in_transaction_session_timeout=15s"}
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
