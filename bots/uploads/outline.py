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
LARGEST = 1 << 19
_WAIT_SECONDS = 10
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


def outline_all(sources: Mapping[str, bytes]) -> dict[str, Outline]:
    """An outline of each source.

    One that is too costly to compile gets the benefit of the doubt: the sandbox will judge it.
    """
    compiled = _compile(sources)
    outlines = {name: compiled.get(name, Outline()) for name in sources}
    for name, outline in outlines.items():
        if outline.error or name not in compiled:
            outlines[name] = replace(outline, defines_act=bool(DEFINES_ACT.search(sources[name])))
    return outlines


def _compile(sources: Mapping[str, bytes]) -> dict[str, Outline]:
    small = [(name, source) for name, source in sources.items() if len(source) <= LARGEST]
    if not small:
        return {}
    small.sort(key=lambda item: (item[0].count("/"), len(item[1])))
    try:
        output = subprocess.run(
            [sys.executable, "-I", "-S", _OUTLINER],
            input=marshal.dumps(small),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_WAIT_SECONDS,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    whole_lines = output.split(b"\n")[:-1]
    return dict(msgspec.json.decode(line, type=tuple[str, Outline]) for line in whole_lines)
