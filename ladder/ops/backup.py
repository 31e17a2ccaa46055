"""A backup is one SQLite file, whichever database it came from, and restores into either.

It holds its own migration history, so a later release upgrades it as it would a live database.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from ladder.accounts.models import User
from ladder.copies.models import Copy
from ladder.core.errors import Refused
from ladder.matches.models import Heartbeat, Match
from ladder.ops import data_folder, routing, schema
from ladder.roster.models import Code

FILE = "backup"
BATCH = 500


def back_up(path: Path) -> None:
    """A consistent copy, also while the site runs. The file appears only once it is whole."""
    if path.exists():
        raise Refused(f"{path} already exists. Choose a new name for the backup.")
    if not schema.is_current():
        raise Refused("The database is empty, or from another release. Back up with that release.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        else:
            with _opened(draft), transaction.atomic():
                connection.cursor().execute(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
                )
                _copy(source=DEFAULT_DB_ALIAS, target=FILE)
        data_folder.put_in_place(draft, path)


def restore(path: Path) -> None:
    """Fill a database that nobody has used yet. The backup itself is left as it is."""
    _check_is_backup(path)
    schema.migrate()
    if User.objects.exclude(password__startswith="!").exists() or Match.objects.exists():
        raise Refused(
            "This database is in use, and a restore would replace it."
            " Restore into a new data folder or a new database."
        )
    with tempfile.TemporaryDirectory(prefix="escalera-restore-") as folder:
        copy = Path(shutil.copyfile(path, Path(folder) / "copy"))
        with _opened(copy):
            _copy(source=FILE, target=DEFAULT_DB_ALIAS)


def ask_about_copies(*, trust: bool) -> None:
    """Another site's copies of games are code, which stays unused until the operator trusts it."""
    if Copy.objects.exists():
        if not os.environ.get("DATABASE_URL"):
            data_folder.keep_secret_key()  # as `up` would
        call_command("trust_copies", yes=trust)


def _check_is_backup(path: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as file:
            (verdict,) = file.execute("PRAGMA quick_check(1)").fetchone()
            file.execute(f"SELECT 1 FROM {Match._meta.db_table} LIMIT 1")
    except sqlite3.Error as error:
        raise Refused(f"{path} is not a whole Escalera backup: {error}.") from error
    if verdict != "ok":
        raise Refused(f"{path} is damaged: {' '.join(verdict.split())}.")
    if path.with_name(f"{path.name}-wal").exists():
        raise Refused(f"{path} is a live database. Make a backup of it with `escalera backup`.")


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """The file as the database FILE, migrated to this release."""
    blank = dict.fromkeys(["USER", "PASSWORD", "HOST", "PORT"], "")
    connections.settings[FILE] = settings.DATABASES[DEFAULT_DB_ALIAS] | blank
    connections.settings[FILE] |= {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "OPTIONS": {},
    }
    try:
        if not schema.is_current(FILE):
            with routing.queries_to(FILE):
                call_command("migrate", database=FILE, verbosity=0, skip_checks=True)
        yield
    finally:
        connections[FILE].close()
        del connections[FILE], connections.settings[FILE]


def _copy(*, source: str, target: str) -> None:
    """Replace every row of the target, in one transaction."""
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model is not Heartbeat
    ]
    to = connections[target]
    # These rows may not fit in memory. A cursor is safe here, inside the source's transaction.
    connections[source].settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
    with transaction.atomic(using=target), to.cursor() as cursor:
        for each in (connections[source], to):
            if each.vendor == "postgresql":
                each.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        for model in models:
            cursor.execute(f"DELETE FROM {to.ops.quote_name(model._meta.db_table)}")
        for model in models:
            _copy_rows(model, source=source, target=target)
        for statement in to.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_rows(model: type[Model], *, source: str, target: str) -> None:
    """Plain inserts, since saving a model would stamp its `auto_now_add` times afresh."""
    to = connections[target]
    fields = model._meta.local_concrete_fields
    columns = ", ".join(to.ops.quote_name(str(field.column)) for field in fields)
    insert = (
        f"INSERT INTO {to.ops.quote_name(model._meta.db_table)} ({columns})"
        f" VALUES ({', '.join(['%s'] * len(fields))})"
    )
    size = 5 if model in (Code, Copy) else BATCH  # each may be megabytes
    stored = model._base_manager.using(source).order_by()
    rows = stored.values_list(*(field.attname for field in fields)).iterator(size)
    while batch := list(islice(rows, size)):
        to.cursor().executemany(
            insert,
            [
                [
                    field.get_db_prep_save(value, to)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in batch
            ],
        )
