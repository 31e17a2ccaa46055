"""An input is a file of logs; or, after CHANGE, a list of changes to make to a true log."""

import gzip
import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import atheris

from engine import load_game
from engine.frames import frames, lines_and_steps
from engine.log import BadLog, verify
from engine.referee import Forfeit, Referee
from engine.turn import Turn
from ladder.cli.local.logfiles import read_logs
from ladder.cli.terminal import Unusable

CHANGE = b"change"
VALUES = [None, True, -1, 0, 1, 2, 0.5, 10**30, "", "\0\ud800", "timeout", [], {}, [{}], [[], 1]]
_FOLDER = tempfile.TemporaryDirectory()


def _short_log(game: str) -> str:
    """A forfeit ends it early, which keeps each run quick."""

    def act(turn: Turn) -> str:
        if len(referee.steps) > 20:
            raise Forfeit("crash")
        return turn.actions[0]

    referee = Referee(load_game(game), "seed")
    players = [{"name": name, "owner": "author", "version": 1} for name in "ab"]
    return json.dumps(referee.play([act, act]) | {"players": players, "opening": 0})


LOGS = [_short_log(game) for game in ("vanguard", "nine-nations")]


def seeds() -> Iterator[bytes]:
    yield from (log.encode() for log in LOGS)
    yield gzip.compress("\n".join(LOGS).encode())
    yield f"[{LOGS[0]}]".encode("utf-16")
    yield from (CHANGE + bytes(range(start, start + 8)) for start in range(8))


def check(data: bytes) -> None:
    path = Path(_FOLDER.name, "log")
    path.write_bytes(_changed(data.removeprefix(CHANGE)) if data.startswith(CHANGE) else data)
    with suppress(Unusable):
        for log in read_logs(path):
            try:
                verify(log)
            except BadLog:
                continue
            list(frames(log))
            lines_and_steps(log)


def _changed(data: bytes) -> bytes:
    choices = atheris.FuzzedDataProvider(data)
    log = json.loads(choices.PickValueInList(LOGS))
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        holder, key = choices.PickValueInList(list(_places(log)))
        if choices.ConsumeBool():
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(choices.PickValueInList(VALUES)))
    return json.dumps(log).encode()


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(holder, dict | list):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from _places(holder[key])
