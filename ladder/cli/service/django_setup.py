"""Loading Django for the commands that need it, with its failures as plain lines."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.cli.terminal import Failure, Unusable
from ladder.core.errors import Refused


@contextmanager
def django_loaded(data: Path | None = None, *, needs: tuple[str, ...] = ()) -> Iterator[None]:
    """`needs` names the variables without which this command must not start."""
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
