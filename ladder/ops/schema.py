"""Bringing the database up to date with this release."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ladder.roster import house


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
