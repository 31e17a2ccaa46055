"""Recognises what people send in place of a Python file, in order to say what to send."""

import re
from collections.abc import Collection

from bots.clues import LFS_POINTER
from bots.explanations import FETCH_FROM_LFS
from bots.uploads.refusal import BadUpload, shown

_ZIP_IT = "Send a .zip of the bot's folder, or a single .py file."
_PLAIN_TEXT = "Save the code as plain text in a .py file, and send that."
_BUILD_IT = "Build it for the target wasm32-wasip1, and send that."
_WASM = b"\0asm"
_WASM_VERSION = b"\1\0\0\0"

_KINDS = [
    (re.compile(pattern, re.DOTALL), kind, cure)
    for pattern, kind, cure in [
        (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed tarball or file", _ZIP_IT),
        (rb".{257}ustar(\0|  \0)", "a tarball", _ZIP_IT),
        (rb"7z\xbc\xaf", "a 7z archive", _ZIP_IT),
        (rb"Rar!\x1a", "a RAR archive", _ZIP_IT),
        (rb"%PDF-", "a PDF", _PLAIN_TEXT),
        (rb"\{\\rtf", "rich text", _PLAIN_TEXT),
        (rb"\xd0\xcf\x11\xe0", "an Office document", _PLAIN_TEXT),
        (rb"(?i)\s*<(!doctype|html)", "a web page", "Download the raw .py file, and send that."),
        (rb"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe", "a program for one kind of machine", _BUILD_IT),
        (rb"\s*(#include *[<\"]|package main\b|use std::)", "in another language", _BUILD_IT),
        (rb"L\0\0\0\x01\x14\x02\0|book\0\0\0\0mark", "a shortcut", "Send the file itself."),
        (re.escape(LFS_POINTER), "a Git LFS pointer", FETCH_FROM_LFS),
        (rb".[\x0a-\x0f]\r\n[\0-\3]\0\0\0", "compiled Python", "Send the .py file it came from."),
    ]
]


def check_is_source(filename: str, data: bytes) -> None:
    """Refuse a lone file that is plainly something other than Python source."""
    for pattern, kind, cure in _KINDS:
        if pattern.match(data.removeprefix(b"\xef\xbb\xbf")):
            raise BadUpload(f"{shown(filename)} is {kind}, not Python source. {cure}")


def is_wasm(data: bytes) -> bool:
    return data.startswith(_WASM)


def check_is_wasm(called: str, data: bytes) -> None:
    """Only the heading. The rest of a module is checked in the sandbox, as it is compiled."""
    if data.startswith(LFS_POINTER):
        raise BadUpload(f"{called} is a Git LFS pointer, not the file itself. {FETCH_FROM_LFS}")
    if not data.startswith(_WASM + _WASM_VERSION):
        kind = "a WebAssembly component, not a" if is_wasm(data) else "not a WebAssembly"
        raise BadUpload(f"{called} is {kind} module. {_BUILD_IT}")


def check_is_not_a_document(filename: str, names: Collection[str]) -> None:
    """Word and its like save their files as zips."""
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= set(names):
        raise BadUpload(f"{shown(filename)} is an Office document, not a bot. {_PLAIN_TEXT}")


def check_is_text(filename: str, source: bytes) -> None:
    """Refuse a lone file that has no code in it, once its encoding is undone."""
    if not source.strip():
        raise BadUpload(f"{shown(filename)} is empty. Send a .py file that defines act(turn).")
    # Code with a stray NUL, or in UTF-16, is refused later, by its line.
    if b"\0" in source and b"def " not in source.replace(b"\0", b""):
        raise BadUpload(f"{shown(filename)} is neither Python source nor a zip. {_ZIP_IT}")
