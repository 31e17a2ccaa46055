"""`escalera verify`."""

from pathlib import Path

import typer

import engine.log
from engine import apart
from engine.faults import GameFault
from engine.telling import counted
from ladder.cli.local.logfiles import DamagedFile, LogFiles, read_logs
from ladder.cli.terminal import Failure, Unusable, progress, say, warn

_MOST_FAILURES = 1000


def verify(files: LogFiles) -> None:
    """Replay logs against the rules, their seeds and their results."""
    raise typer.Exit(max([_check(path) for path in files]))


def _check(path: Path) -> int:
    """Say what is wrong with a file, or that nothing is. Gives the exit status."""
    total = wrong = unseeded = 0
    try:
        with progress(str(path)) as show:
            for total, log in enumerate(read_logs(path), start=1):
                try:
                    apart.with_log(engine.log.verify, log)
                except (engine.log.BadLog, GameFault) as error:
                    wrong += 1
                    match = f" (match {log['id']})" if type(log.get("id")) is int else ""
                    warn(f"{path}, log {total}{match}: {error}")
                if wrong == _MOST_FAILURES:
                    raise DamagedFile(f"{path}: stopped at the limit of {wrong:,} failed logs.")
                unseeded += log.get("seed") is None
                show(total, f"{path}: {counted(total, 'log')}")
    except Unusable as error:
        warn(str(error))
        return Failure.status if isinstance(error, DamagedFile) else Unusable.status
    if not wrong:
        dice = f" The dice of {unseeded:,} with no seed were not checked." if unseeded else ""
        say(f"{path}: {counted(total, 'log')} verified.{dice}")
        return 0
    if total > 1:
        say(f"{path}: {wrong:,} of {total:,} logs failed.")
    return Failure.status
