"""Tells a WebAssembly bot's owner what went wrong, and where in their own code."""

import re
from typing import NamedTuple

_FRAME = re.compile(r"^\s*\d+:\s+(?:0x\w+ - )?(?:.*!)?(.+)(?:\n\s+at (.+?):(\d+))?", re.MULTILINE)
_PLACE_IN_PRINTS = re.compile(r"(\S+\.(?:c|cc|cpp|go|h|rs|zig)):(\d+)")
_LIBRARY_FILE = re.compile(
    r"^/rustc/|(^|/)library/(core|std|alloc|panic)|/rustlib/|/\.cargo/|/usr/(src|lib|include)/"
    r"|/lib/(libc|libcxx|compiler|std|c/|c\.zig)|wasi-libc|wasisdk:|(^|/)runtime/|/go/src/"
)
_OUT_OF_MEMORY = re.compile(
    r"out of memory|memory allocation of \d+ bytes failed|bad_alloc|operator new"
    r"|exceeds memory limits|Cannot allocate memory"
)
_FRAMES_SHOWN = 20
_MEANINGS = {
    "unreachable": "That is how abort(), a failed assertion and a panic end a program.",
    "out of bounds memory": "A bad pointer does that, and so does a stack that is too small.",
    "call stack exhausted": "Its recursion went too deep.",
}


class _Frame(NamedTuple):
    function: str
    file: str
    line: str


def cause_of(trap: str) -> str:
    """A sentence or two, from the last line of wasmtime's message."""
    cause = re.sub(r"^(\d+: )?(wasm trap: )?", "", trap.strip().splitlines()[-1].strip())
    meaning = next((words for sign, words in _MEANINGS.items() if sign in cause), "")
    return f"the bot stopped on a trap: {cause}. {meaning}".strip()


def ran_out_of_memory(trap: str, prints: str) -> bool:
    """A module is only told that its memory cannot grow, so go by how its language gave up."""
    return bool(_OUT_OF_MEMORY.search(trap + prints))


def account(entry: str, sentence: str, trap: str = "", prints: str = "") -> str:
    """`trap` is wasmtime's message, and `prints` the end of what the bot last printed."""
    frames = [_Frame(*found) for found in _FRAME.findall(trap.partition("Caused by:")[0])]
    places = [*_PLACE_IN_PRINTS.findall(prints), *((each.file, each.line) for each in frames)]
    own = [(file, line) for file, line in places if _is_its_own(file, line)]
    place = f"{_name(own[0][0])}, line {own[0][1]}" if own else entry
    parts = [f"{place}: {sentence}"]
    if prints.strip():
        parts.append(f"Its last prints:\n{prints.strip()}")
    if own_frames := [each for each in frames if _is_its_own(each.file, each.line)] or frames:
        calls = (_call(each) for each in reversed(own_frames[:_FRAMES_SHOWN]))
        parts.append("Calls (most recent last):\n" + "\n".join(calls))
    return "\n\n".join(parts)


def _is_its_own(file: str, line: str) -> bool:
    return bool(file) and line != "0" and not _LIBRARY_FILE.search(file.replace("\\", "/"))


def _call(frame: _Frame) -> str:
    function = re.sub(r"::h[0-9a-f]{16}$", "", frame.function)[:200]
    return (
        f"  {_name(frame.file)}, line {frame.line}, in {function}"
        if frame.file
        else f"  {function}"
    )


def _name(file: str) -> str:
    return re.split(r"[/\\]", file)[-1]
