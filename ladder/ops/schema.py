"""Whether the database suits this release, and bringing it up to date."""

import logging
import sqlite3
import time
from pathlib import Path

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from ladder.copies.services import take_up_games
from ladder.core.errors import Refused
from ladder.ops import data_folder
from ladder.roster import house

LEAST_SQLITE = (3, 35)  # the first with RETURNING
TLS_CURE = (
    "A database on another machine needs a certificate that can be verified. In DATABASE_URL, name"
    " the authority that signed it with ?sslrootcert=/path/ca.pem, or choose less with"
    " ?sslmode=require (not verified) or ?sslmode=disable (not encrypted)."
)

logger = logging.getLogger(__name__)


def exists() -> bool:
    """Whether there is a site here at all. It makes no file, and refuses as `is_current` does."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return is_current() or bool(connection.introspection.table_names())


def whereabouts() -> str:
    name, host = (connection.settings_dict[key] for key in ("NAME", "HOST"))
    if connection.vendor == "sqlite":
        return str(Path(name).parent)
    return f"the database {name} on {host or 'this machine'}"


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise Refused(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Escalera needs 3.35 or later."
            " Use a newer Python or system, or set DATABASE_URL to use PostgreSQL."
        )


def is_current(alias: str = DEFAULT_DB_ALIAS) -> bool:
    """Whether no migration is due. It refuses a database that no migration would make usable."""
    database = connections[alias]
    if database.vendor == "sqlite":
        check_sqlite()
    try:
        executor = MigrationExecutor(database)
    except OperationalError as error:
        is_verified = database.settings_dict["OPTIONS"].get("sslmode") == "verify-full"
        if is_verified and ("certificate" in str(error) or "support SSL" in str(error)):
            raise Refused(f"The database failed: {first_line(error)}. {TLS_CURE}") from error
        raise
    loader = executor.loader
    replaced = {key for each in loader.replacements.values() for key in each.replaces}
    if unknown := set(loader.applied_migrations) - set(loader.disk_migrations) - replaced:
        raise Refused(
            f"This {'database' if alias == DEFAULT_DB_ALIAS else alias} is from a later release:"
            f" it has the migration {'.'.join(min(unknown))}. Nothing was changed."
            " Upgrade Escalera, or restore a backup from before the upgrade."
        )
    return not executor.migration_plan(loader.graph.leaf_nodes())


def wait_until_current(told: str = "") -> None:
    """For a part that may start before the database does, or before its migration ends.

    It logs each new cause. `told` is one that the host has heard of already.
    """
    while True:
        try:
            if is_current():
                return
            cause = "it needs `escalera migrate`"
        except OperationalError as error:
            cause = first_line(error)
            connection.close()
        if cause != told:
            logger.warning("Waiting for the database: %s", told := cause)
        time.sleep(2)


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


def migrate() -> None:
    if not is_current():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    call_command("createcachetable", verbosity=0)


def prepare() -> list[str]:
    """Returns what the host should be told of the games."""
    migrate()
    told = load_games(write=True)
    house.install()
    return told


def load_games(*, write: bool) -> list[str]:
    return take_up_games(write=write, once_listed=data_folder.once_listed())
