"""Brings Python source from any editor to one form: UTF-8, LF line ends and no BOM."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress

# The first or second line can declare the encoding (PEP 263).
_DECLARED = re.compile(r"(?a)(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_HEAD = 1000
# Decoding takes several times a file's size in memory. Only programs write files this long.
_LONGEST_BY_HAND = 4 << 20
# No editor saves in these, and the first two take quadratic time.
_NOT_FOR_FILES = frozenset({"idna", "punycode", "unicode-escape", "raw-unicode-escape"})


def is_source(name: str) -> bool:
    return name.lower().endswith(".py")


def canonical_source(data: bytes) -> bytes:
    """The same program, with every line where it was."""
    if len(data) > _LONGEST_BY_HAND:
        return data
    text = _decoded(data)
    text = (
        _with_unix_lines(_guessed(data) if text is None else text).lstrip("\ufeff").rstrip("\x1a")
    )
    if "\0" in text[:2]:
        text = f"  {text}"  # it cannot run, but must not pass for UTF-16 when it is read again
    declared = _DECLARED.match(text, 0, _HEAD)
    if declared and declared[1].lower() != "utf-8":
        text = text[: declared.start(1)] + "utf-8" + text[declared.end(1) :]
    return text.encode(errors="replace")


def guessed_encoding(data: bytes) -> str:
    """What `canonical_source` takes it to be in, if it is not Unicode and does not say."""
    return "Windows-1252" if 0 < len(data) <= _LONGEST_BY_HAND and _decoded(data) is None else ""


def _guessed(data: bytes) -> str:
    with suppress(ValueError):
        return data.decode("cp1252")  # what Windows editors call ANSI
    return data.decode("latin-1")


def _decoded(data: bytes) -> str | None:
    for encoding in _likely_encodings(data):
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    return None


def _likely_encodings(data: bytes) -> Iterator[str]:
    # Source begins in ASCII, as JSON does, so the same test finds a BOM or a wide encoding.
    if (marked := json.detect_encoding(data[:4])) != "utf-8":
        yield marked
    if declared := _DECLARED.match(_with_unix_lines(data[:_HEAD].decode("latin-1"))):
        with suppress(ValueError, LookupError):
            name = codecs.lookup(declared[1]).name
            if name not in _NOT_FOR_FILES and b"#coding".decode(name, "replace") == "#coding":
                yield name
    yield "utf-8"


def _with_unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
