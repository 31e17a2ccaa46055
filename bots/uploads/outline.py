"""What can be told about a bot's modules without running them."""

import marshal
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

_OUTLINER = Path(__file__).with_name("outliner.py")
_LARGEST = 1 << 19
_SECONDS = 2.0
_WAIT_SECONDS = 10
_A_NUMBER = re.compile(rb"\d+\.\d+")
DEFINES_ACT = re.compile(rb"^(?:def act\b|act ?=)", re.MULTILINE)


@dataclass(frozen=True)
class BadSyntax:
    line: int
    kind: str
    message: str


@dataclass(frozen=True)
class Text:
    """A string that might be a path, with `*` for each piece that the program fills in."""

    line: int
    value: str
    spans: tuple[tuple[int, int, int], ...]  # the line and columns of each piece with a backslash


@dataclass(frozen=True)
class Outline:
    error: BadSyntax | None = None
    defines_act: bool = False
    may_have_act: bool = True  # it imports `act`, or does things that could define it
    inner_act: int = 0  # the line of the first `def act`, at any depth
    imports: tuple[tuple[int, str], ...] = ()  # those that always run, with their lines
    all_imports: tuple[str, ...] = ()  # dotted names, where a relative one begins with a dot
    from_modules: tuple[str, ...] = ()  # the same, without what follows `from x import`
    texts: tuple[Text, ...] = ()
    needs_ipython: bool = False  # it was exported from a notebook, commands and all
    changes_imports: bool = False  # it touches `sys.path` or the like


class Outliner:
    """Outlines the sources of one upload, within one budget of processor time."""

    def __init__(self) -> None:
        self._seconds_left = _SECONDS

    def outline(self, sources: Mapping[str, bytes]) -> dict[str, Outline]:
        """One that is too costly to compile gets the benefit of the doubt, for the sandbox."""
        compiled = self._compile(sources)
        outlines = {name: compiled.get(name, Outline()) for name in sources}
        for name, each in outlines.items():
            if each.error or name not in compiled:
                outlines[name] = replace(each, defines_act=bool(DEFINES_ACT.search(sources[name])))
        return outlines

    def _compile(self, sources: Mapping[str, bytes]) -> dict[str, Outline]:
        small = [(name, source) for name, source in sources.items() if len(source) <= _LARGEST]
        if not small or self._seconds_left <= 0:
            return {}
        small.sort(key=lambda item: (item[0].count("/"), len(item[1])))
        *lines, seconds = _run(small).split(b"\n")
        self._seconds_left -= float(seconds) if _A_NUMBER.fullmatch(seconds) else _SECONDS
        return dict(msgspec.json.decode(line, type=tuple[str, Outline]) for line in lines)


def _run(sources: list[tuple[str, bytes]]) -> bytes:
    """A line for each outline; then, unless it was stopped, the seconds that it used."""
    try:
        return subprocess.run(
            [sys.executable, "-I", "-S", _OUTLINER],
            input=marshal.dumps(sources),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_WAIT_SECONDS,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
