"""Brings Python source from any editor to one form: UTF-8, LF line ends and no BOM."""

import codecs
import io
import re
import tokenize
from importlib.util import decode_source

from bots.uploads.refusal import BadUpload

# The first or second line can declare the encoding (PEP 263).
_DECLARED = re.compile(r"(?a)(?:[ \t\f]*+(?:#.*+)?\n)??[ \t\f]*+#.*?coding[:=][ \t]*([-\w.]+)")
# Decoding takes several times a file's size in memory. Only programs write files this long.
_LONGEST_BY_HAND = 4 << 20
_QUADRATIC = ("idna", "punycode")


def is_source(name: str) -> bool:
    return name.lower().endswith(".py")


def canonical_source(data: bytes) -> bytes:
    """The same program, with every line where it was. One that cannot be read stays as it is."""
    if len(data) > _LONGEST_BY_HAND or (text := _decoded(data)) is None:
        return data
    text = text.lstrip("\ufeff").rstrip("\x1a")
    declared = _DECLARED.match(text)
    if declared and declared[1].lower() != "utf-8":
        text = text[: declared.start(1)] + "utf-8" + text[declared.end(1) :]
    return text.encode(errors="replace")


def is_readable(data: bytes) -> bool:
    return len(data) > _LONGEST_BY_HAND or _decoded(data) is not None


def check_is_readable(called: str, data: bytes) -> None:
    if is_readable(data):
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise BadUpload(
            f"{called}, line {line}: the text is not UTF-8. Save it as UTF-8."
        ) from None
    raise BadUpload(
        f"{called}, line 1: Python cannot read the file's encoding. "
        "Save it as UTF-8, with no `coding:` comment at its top."
    )


def _decoded(data: bytes) -> str | None:
    """As Python reads it: UTF-8, unless the file declares another encoding."""
    if b"\0" in data[:2]:
        return None  # UTF-16, which would pass for UTF-8 that is full of NULs
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return None if codecs.lookup(encoding).name in _QUADRATIC else decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return None
