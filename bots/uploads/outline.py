"""What can be told about a bot's modules without running them."""

import json
import marshal
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

_OUTLINER = Path(__file__).with_name("outliner.py")
_LARGEST = 1 << 19
_WAIT_SECONDS = 10
_ACT = re.compile(rb"^(?:def act\b|act ?=)", re.MULTILINE)


@dataclass(frozen=True)
class Outline:
    error: tuple[int, str, str] | None = None  # a syntax error's line, message and text
    defines_act: bool = False
    may_have_act: bool = True  # it imports `act`, or does things that could define it
    inner_act: int = 0  # the line of the first `def act`, at any depth
    imports: Sequence[tuple[int, str]] = ()  # those that always run, with their lines
    packages: Sequence[str] = ()  # the first word of every import: "" for a relative one
    changes_imports: bool = False  # it touches `sys.path` or the like


def outline_all(sources: Mapping[str, bytes]) -> dict[str, Outline]:
    """An outline of each source.

    One that is too costly to compile gets the benefit of the doubt: the sandbox will judge it.
    """
    compiled = _compile(sources)
    outlines = {name: compiled.get(name, Outline()) for name in sources}
    for name, outline in outlines.items():
        if outline.error or name not in compiled:
            outlines[name] = replace(outline, defines_act=bool(_ACT.search(sources[name])))
    return outlines


def _compile(sources: Mapping[str, bytes]) -> dict[str, Outline]:
    small = [(name, source) for name, source in sources.items() if len(source) <= _LARGEST]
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
    return {name: Outline(**fields) for name, fields in map(json.loads, whole_lines)}
