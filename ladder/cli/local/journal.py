"""The matches of a search, written down as they end, so that it can be stopped and resumed.

A search follows from its seed and its results alone. To resume, it is run again from the start,
and each match that is in the journal is read instead of played.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from bots.bundle import Bundle
from engine import Game
from engine.game_files import files_of, has_files
from engine.outcome import Finish
from ladder.cli.local.pool import Fixture, PlayedFixture, Pool


class Journal:
    """Searches with the same `subject` share one. `seed` is that of whichever began it."""

    def __init__(self, subject: object, seed: str) -> None:
        name = hashlib.sha256(ascii(subject).encode()).hexdigest()[:32]
        self._path = _folder() / f"{name}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._outcomes: dict[str, PlayedFixture] = {}
        self.seed = seed
        with suppress(FileNotFoundError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):  # a line that a power cut tore
                    self.seed, fixture, outcome = json.loads(line)
                    finishes = [Finish(*each) for each in outcome["finishes"]]
                    self._outcomes[fixture] = PlayedFixture(**outcome | {"finishes": finishes})

    @property
    def matches(self) -> int:
        return len(self._outcomes)

    def play(self, pool: Pool, fixtures: Iterable[Fixture]) -> Iterator[PlayedFixture]:
        keyed = [(json.dumps(fixture), fixture) for fixture in fixtures]
        fresh = pool.play({key: each for key, each in keyed if key not in self._outcomes}.values())
        for key, _ in keyed:
            if key not in self._outcomes:
                outcome = self._outcomes[key] = next(fresh)
                with self._path.open("a", encoding="ascii") as file:
                    file.write("\n" + json.dumps([self.seed, key, outcome._asdict()]))
            yield self._outcomes[key]

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def game_digest(game: Game) -> str:
    """Changes with any edit to a game's own files, even one that keeps the number of its rules."""
    files = files_of([game], without=_folder()).read() if has_files(game) else {}
    return f"{game.origin.source} {game.rules} {Bundle(files).sha256}"


def _folder() -> Path:
    return user_cache_path("escalera") / "tuning"
