"""Bringing the database up to date with this release."""

from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ladder.ratings.rule_changes import check_rules
from ladder.roster import house


def exists() -> bool:
    """Whether there is a site here at all. Asking makes no file."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return bool(connection.introspection.table_names())


def whereabouts() -> str:
    name, host = (connection.settings_dict[key] for key in ("NAME", "HOST"))
    if connection.vendor == "sqlite":
        return str(Path(name).parent)
    return f"the database {name} on {host or 'this machine'}"


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    if not is_current():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    call_command("createcachetable", verbosity=0)


def prepare() -> None:
    migrate()
    house.install()
    check_rules()
