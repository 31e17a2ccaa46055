"""`escalera up` and its kin. Each loads Django only once it is called."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ladder.cli.arguments import usable_cores
from ladder.cli.terminal import Failure, Unusable, say, warn
from ladder.core.errors import Refused

Host = Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for the whole network.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]
Data = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="The data folder. Default: ESCALERA_DATA, or your user's data folder."
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Matches to play at once. Default: one for each core."),
]

URLS = ("DATABASE_URL", "REDIS_URL")
NEED_NO_SITE = ("help", "version", "--version", "check", "makemigrations")


def up(
    port: Port = 8000, host: Host = "127.0.0.1", data: Data = None, workers: Workers = None
) -> None:
    """Run the whole service: the site, a worker and the scheduler. Ctrl-C stops it."""
    with _django_loaded(data):
        from ladder.ops import parts

        parts.run_everything(host=host, port=port, slots=workers or usable_cores(), say=say)


def manage(ctx: typer.Context, data: Data = None) -> None:
    """Run one of Django's management commands, such as `manage createsuperuser`."""
    is_named = data or any(os.environ.get(name) for name in ("ESCALERA_DATA", "DATABASE_URL"))
    with _django_loaded(data):
        from django.core.management import execute_from_command_line

        from ladder.ops import schema

        if ctx.args and ctx.args[0] not in NEED_NO_SITE and not {"-h", "--help"} & {*ctx.args}:
            exists = schema.exists()
            if not is_named and not exists:
                raise Unusable(
                    f"There is no site in {schema.whereabouts()}. Name your site's folder with"
                    " --data, or start a site with `escalera up`."
                )
            warn(f"Acting on the {'site' if exists else 'new site'} in {schema.whereabouts()}.")
            if exists and schema.is_current():
                schema.load_games(write=False)
        if ctx.args[:1] == ["createsuperuser"]:
            schema.prepare()  # it may be the very first command on a new site
        execute_from_command_line(["escalera manage", *ctx.args])


def worker(workers: Workers = None) -> None:
    """Play matches for a site elsewhere. Needs only DATABASE_URL and REDIS_URL."""
    with _django_loaded(needs=URLS):
        from ladder.ops import parts

        parts.run_worker(slots=workers or usable_cores(), say=say)


def scheduler() -> None:
    """Run the upkeep of a production site: matchmaking, ratings, tournaments and mail."""
    with _django_loaded(needs=URLS):
        from ladder.ops import parts

        parts.run_scheduler(say=say)


def web(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    processes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")
    ] = None,
) -> None:
    """Serve the pages and the API of a production site, behind a proxy."""
    with _django_loaded(needs=("DATABASE_URL", "ESCALERA_SITE_URL", "ESCALERA_SECRET_KEY")):
        from ladder.ops import parts

        parts.run_web(host=host, port=port, processes=processes or usable_cores(), say=say)


def migrate(data: Data = None) -> None:
    """Bring the database up to date, and add the house bots. `up` does this by itself."""
    with _django_loaded(data):
        from ladder.ops import schema

        for line in [*schema.prepare(), "The database is up to date."]:
            say(line)


def doctor(data: Data = None) -> None:
    """Check the sandbox, the database and the broker, and say how to mend each."""
    with _django_loaded(data):
        from ladder.ops.doctor import examine

        findings = list(examine())
    for finding in findings:
        say(f"{'ok' if finding.ok else 'FAIL':5}{finding.part:10}{finding.words}")
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


def backup(file: Path, data: Data = None) -> None:
    """Copy the whole site into one new file. The site can keep running."""
    with _django_loaded(data):
        from ladder.ops.backup import back_up

        back_up(file)
        say(f"Backed up to {file}. It holds everyone's code, so keep it private.")


def restore(
    file: Path,
    data: Data = None,
    trust_copies: Annotated[
        bool,
        typer.Option("--trust-copies", help="Trust the backup's games without being asked."),
    ] = False,
) -> None:
    """Fill a new data folder or database from a backup, of either kind of database."""
    with _django_loaded(data):
        from ladder.ops import backup

        backup.restore(file)
        say(f"Restored {file}.")
        backup.ask_about_copies(trust=trust_copies)


@contextmanager
def _django_loaded(data: Path | None = None, *, needs: tuple[str, ...] = ()) -> Iterator[None]:
    """With its failures as plain lines. `needs` names the variables that must be set."""
    if sys.platform != "linux":
        raise Unusable("The service needs Linux, for its sandbox. The local commands work here.")
    for name in needs:
        if not os.environ.get(name, "").strip():
            raise Unusable(f"{name} is not set, and this command needs it.")
    if data is not None:
        os.environ["ESCALERA_DATA"] = str(data)
    os.environ["DJANGO_SETTINGS_MODULE"] = "ladder.settings"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores belong to the matches
    os.environ["SPT_NOENV"] = "1"  # or naming a process would wipe its environment

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError

    try:
        django.setup()
        from ladder.ops import data_folder

        data_folder.keep_private()
        data_folder.recall_games()
        yield
    except ImproperlyConfigured as error:
        raise Unusable(str(error)) from error
    except Refused as refusal:
        raise Failure(refusal.message) from refusal
    except OperationalError as error:
        raise Failure(f"The database failed: {str(error).splitlines()[0]}") from error
