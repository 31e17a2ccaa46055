"""Tells a WebAssembly bot's owner what went wrong, and where in their own code."""

import posixpath
import re
from typing import NamedTuple

from bots.explanations import SEND_THE_FILE

# A call that the compiler has inlined comes under its callee's number, after a dash.
_FRAME = re.compile(r"(?m)^ *(?:\d+: +(?:0x\w+ - )?|- )(?:.*!)?(.+)(?:\n\s+at (.+?):(\d+))?")
_MAIN = re.compile(r"(\w+::)?main(::h\w{16})?|__original_main|__main_argc_argv")
_LIBRARY_FILE = re.compile(
    r"^/rustc/|(^|/)library/(core|std|alloc|panic)|/rustlib/|/\.cargo/|/usr/(src/rustc|lib|include)"
    r"|/lib/(libc|compiler|std|c/|c\.zig)|wasi-libc|wasisdk:|libc-(top|bottom)-half/|libcxx(abi)?/"
)
_HELPERS = ("turn.h", "turn.rs", "turn.go")
# What each language prints as it gives up: Rust, Rust before 1.73, Go, and C's assert().
_LAST_WORDS = (
    re.compile(r"panicked at (?P<file>[^'\n].*):(?P<line>\d+):\d+:\n(?P<why>.*)"),
    re.compile(r"panicked at '(?P<why>.{,999})(?:\n.*){,9}?', (?P<file>.{,300}):(?P<line>\d+):\d+"),
    re.compile(r"(?m)^(?:panic|fatal error): (?P<why>.*)"),
    re.compile(r"(?P<why>Assertion failed: .*) \((?P<file>.+): .+: (?P<line>\d+)\)"),
)
_GO_CALL = re.compile(r"(?m)^main\..*\n\t(.+):(\d+)")
_OUT_OF_MEMORY = re.compile(
    r"out of memory|memory allocation of \d+ bytes failed|bad_alloc|operator new"
    r"|exceeds memory limits|Cannot allocate memory"
)
_ALLOCATOR_GAVE_UP = re.compile(r"(?m)^(memory allocation of \d+ bytes failed|runtime: out of mem)")
_FRAMES_SHOWN = 20
_LONGEST_CAUSE = 300
_PRINTS_SHOWN = 1500
_MEANINGS = {
    "`unreachable`": "That is how abort(), a failed assertion and a panic end a program.",
    "out of bounds memory": "A bad pointer does that, and so does a stack that is too small.",
    "uninitialized element": "A null pointer does that, such as one from an fopen() that failed.",
    "call stack exhausted": "Its recursion went too deep.",
    "thrown Wasm exception": "Nothing caught it.",
    "No such file or directory": SEND_THE_FILE,
    "Read-only file system": "A bot cannot write files. Print to the standard error.",
    "failed to spawn thread": "A bot cannot start threads. Call the function directly.",
}


class _Frame(NamedTuple):
    function: str
    file: str
    line: str


def cause_of(trap: str, prints: str, otherwise: str) -> str:
    """A sentence or two, from the bot's last words or else the last line of wasmtime's message."""
    if said := _last_words(prints):
        opening, cause = "the bot stopped", said["why"][:_LONGEST_CAUSE].rstrip(".")
    elif trap:
        opening = "the bot stopped on a trap"
        cause = re.sub(r"^(\d+: )?(wasm trap: )?", "", trap.strip().splitlines()[-1].strip())
    else:
        return otherwise
    meaning = next((words for sign, words in _MEANINGS.items() if sign in cause), "")
    return f"{opening}: {cause}. {meaning}".strip()


def ran_out_of_memory(trap: str, prints: str) -> bool:
    """A module is only told that its memory cannot grow, so go by how its language gave up."""
    last_line = prints.strip().rpartition("\n")[2]
    return bool(_OUT_OF_MEMORY.search(f"{trap}\n{last_line}") or _ALLOCATOR_GAVE_UP.search(prints))


def account(entry: str, sentence: str, trap: str = "", prints: str = "") -> str:
    """`trap` is wasmtime's message, and `prints` what the bot printed in this decision."""
    frames = [_Frame(*found) for found in _FRAME.findall(trap.partition("Caused by:")[0])]
    own_frames = _its_own(frames)
    said = _last_words(prints)
    stated = [(said["file"], said["line"])] if _is_its_own(said.get("file", "")) else []
    places = [*stated, *_GO_CALL.findall(prints), *((each.file, each.line) for each in own_frames)]
    # A fault inside the starter's helper comes from the line that called it.
    places.sort(key=lambda place: _name(place[0]) in _HELPERS)
    place = f"{_name(places[0][0])}, line {places[0][1]}" if places else entry
    parts = [f"{place}: {sentence}"]
    if prints.strip():
        parts.append(f"Its last prints:\n{prints[-_PRINTS_SHOWN:].strip()}")
    if shown := own_frames or frames:
        calls = (_call(each) for each in reversed(shown[:_FRAMES_SHOWN]))
        parts.append("Calls (most recent last):\n" + "\n".join(calls))
    return "\n\n".join(parts)


def _last_words(prints: str) -> dict[str, str]:
    return next((found.groupdict() for words in _LAST_WORDS if (found := words.search(prints))), {})


def _its_own(frames: list[_Frame]) -> list[_Frame]:
    """Libraries may have been built anywhere, so only the folder of `main` counts, if it shows."""
    own = [each for each in frames if each.line != "0" and _is_its_own(each.file)]
    mains = (_path(each.file) for each in own if _MAIN.fullmatch(each.function))
    folder = posixpath.join(posixpath.dirname(next(mains, "")), "")
    return [each for each in own if _path(each.file).startswith(folder)]


def _is_its_own(file: str) -> bool:
    return bool(file) and not _LIBRARY_FILE.search(_path(file))


def _call(frame: _Frame) -> str:
    function = re.sub(r"::h[0-9a-f]{16}$", "", frame.function)[:200]
    return (
        f"  {_name(frame.file)}, line {frame.line}, in {function}"
        if frame.file
        else f"  {function}"
    )


def _path(file: str) -> str:
    return posixpath.normpath(file.replace("\\", "/"))


def _name(file: str) -> str:
    return posixpath.basename(_path(file))
