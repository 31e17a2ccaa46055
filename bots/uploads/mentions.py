"""The names of files and folders that a bot's strings may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePosixPath

from bots.uploads.draft import Draft

_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg")
_LARGEST_SETTINGS = 1 << 14
_MOST_SETTINGS = 20
_MOST_PATTERNS = 30


def parts_of(text: str) -> list[str]:
    return re.split(r"[/\\]+", text)


class Mentions:
    """The parts of every string in some modules, and the words in small files of settings.

    A `*` in a part stands for whatever the program puts there, as in f"book_{game}.json".
    """

    def __init__(self, draft: Draft, modules: Iterable[str]) -> None:
        self._parts: set[str] = set()
        self._in_paths: set[str] = set()
        for module in modules:
            for text in draft.outlines[module].texts:
                parts = parts_of(text.value)
                self._parts.update(parts)
                if "\\" not in text.value:  # which may be a regular expression
                    self._in_paths.update(part for part in parts if len(parts) > 1 or "." in part)
        self._by_any_case: dict[str, set[str]] = defaultdict(set)
        self._settings = set(_words_in_settings(draft))
        for part in self._parts | {word for word in self._settings if "." in word}:
            self._by_any_case[part.casefold()].add(part)
        patterns = sorted(part for part in self._parts if "*" in part and "." in part)
        self._ends = [
            (pattern.partition("*")[0], pattern.rpartition("*")[2])
            for pattern in patterns[:_MOST_PATTERNS]
        ]

    def _spells(self, name: str) -> bool:
        """Whether the bot has this very spelling."""
        return name in self._parts or name in self._settings

    def spellings(self, name: str) -> set[str]:
        """Each way in which the bot spells this name, in the same capitals or in others."""
        whole = self._by_any_case.get(name.casefold(), set())
        if self._spells(name):
            # Beside a right spelling, a bare word is more likely a key than a folder.
            return {name} | (whole & self._in_paths)
        stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix
        stems = {stem} if self._spells(stem) else self._by_any_case.get(stem.casefold(), set())
        pieced = set()
        for start, end in self._ends:
            middle = name[len(start) : len(name) - len(end)]
            if (start + middle + end).casefold() == name.casefold():
                if start or end.casefold() != suffix.casefold():
                    pieced.add(start + middle + end)
                else:
                    pieced |= {other + end for other in stems}
        return whole or ({name} if name in pieced else pieced)


def _words_in_settings(draft: Draft) -> Iterable[str]:
    small = (
        data
        for name, data in sorted(draft.files.items())
        if name.lower().endswith(_SETTINGS) and len(data) <= _LARGEST_SETTINGS
    )
    for data in islice(small, _MOST_SETTINGS):
        yield from re.findall(r"[\w.-]+", data.decode(errors="replace"))
