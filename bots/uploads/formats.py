"""Recognises what people send in place of a Python file, in order to say what to send."""

import re

from bots.uploads.refusal import BadUpload, shown

_ZIP_IT = "Send a .zip of the bot's folder, or a single .py file."
_PLAIN_TEXT = "Save the code as plain text in a .py file, and send that."
EXPORT_IT = "Export its code to a .py file (jupyter nbconvert --to script), and send that."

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
        (rb'\s*\{\s*"(cells|nbformat|metadata)"\s*:', "a Jupyter notebook", EXPORT_IT),
        (rb".[\x0a-\x0f]\r\n[\0-\3]\0\0\0", "compiled Python", "Send the .py file it came from."),
    ]
]


def check_is_source(filename: str, data: bytes) -> None:
    """Refuse a lone file that is plainly something other than Python source."""
    for pattern, kind, cure in _KINDS:
        if pattern.match(data.removeprefix(b"\xef\xbb\xbf")):
            raise BadUpload(f"{shown(filename)} is {kind}, not Python source. {cure}")


def check_is_text(filename: str, source: bytes) -> None:
    """Refuse a lone file that has no code in it, once its encoding is undone."""
    if not source.strip():
        raise BadUpload(f"{shown(filename)} is empty. Send a .py file that defines act(turn).")
    if b"\0" in source and b"def " not in source:  # a stray NUL in code is named by its line
        raise BadUpload(f"{shown(filename)} is neither Python source nor a zip. {_ZIP_IT}")
