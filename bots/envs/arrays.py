"""Logs as arrays, for learning from matches that were already played."""

import gzip
import json
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.envs.encoding import Encoding
from engine import CHANCE
from engine.log import BadLog, Log, game_of, verify
from engine.state import is_accepted


class Decisions(NamedTuple):
    """A row for each decision, as the seat that took it saw things."""

    features: NDArray[np.float32]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    results: NDArray[np.float32]
    seats: NDArray[np.int64]
    matches: NDArray[np.int64]


def arrays_from_logs(logs: str | PathLike[str] | Iterable[Log]) -> Decisions:
    """Every decision in some logs of one game, or in a file of them as JSON Lines.

    Raises BadLog, a ValueError, if there is no log, or one is false or of other rules.
    """
    encoding = None
    parts = []
    for index, log in enumerate(_each(logs)):
        try:
            verify(log)
        except BadLog as error:
            raise BadLog(f"Log {index + 1}: {error}") from None
        game = game_of(log)
        encoding = encoding or Encoding(game)
        if game is not encoding.game:
            raise BadLog(f"Log {index + 1} is of {game}, but the first is of {encoding.game}.")
        parts.append(_decisions(log, index, encoding))
    if not parts:
        raise BadLog("There are no logs.")
    return Decisions(*map(np.concatenate, zip(*parts, strict=True)))


def _each(logs: str | PathLike[str] | Iterable[Log]) -> Iterator[Log]:
    if not isinstance(logs, str | PathLike):
        yield from [logs] if isinstance(logs, dict) else logs
        return
    path = Path(logs)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                try:
                    yield json.loads(line)
                except ValueError:
                    raise BadLog(f"{path}, line {number} is not a whole log.") from None


def _decisions(log: Log, index: int, encoding: Encoding) -> Decisions:
    game = encoding.game
    state, accepts = game.new_state(), game.accepts or (lambda *_: False)
    features, masks, actions, seats = [], [], [], []
    for number, step in enumerate(log["steps"]):
        seat, is_own = step["actor"], number >= log.get("opening", 0) and not step.get("stand_in")
        if seat != CHANCE and is_own and step["action"] in encoding.indexes:
            features.append(encoding.features(state.view(seat)))
            masks.append(encoding.mask(state.actions(), partial(is_accepted, accepts, state, seat)))
            actions.append(encoding.indexes[step["action"]])
            seats.append(seat)
        state.apply(step["action"])
    return Decisions(
        np.array(features, np.float32).reshape(-1, encoding.size),
        np.array(masks, np.bool_).reshape(-1, len(encoding.indexes)),
        np.array(actions, np.int64),
        np.array(encoding.rewards(log["result"]), np.float32)[seats],
        np.array(seats, np.int64),
        np.full(len(seats), index, np.int64),
    )
