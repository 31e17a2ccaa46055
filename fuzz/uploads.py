"""An input is one file; or, after TREE, the names and contents of a zip's files, in turn."""

import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec

from bots.uploads import BadUpload, Upload, outline, outliner, read_upload
from tests.bots.uploads.making import CLEAN, WASM, zipped
from tests.bots.uploads.test_mended import MENDED, PROJECTS

TREE, BETWEEN = b"tree", b"\xff\xfe\xfd"


def _compile_here(_: object, sources: Mapping[str, bytes]) -> dict[str, outline.Outline]:
    """In place of the outliner's own process, whose coverage could not be seen."""
    outlines = {}
    for name, source in sources.items():
        with suppress(MemoryError, RecursionError), warnings.catch_warnings(action="ignore"):
            line = json.dumps(outliner.outline(source))
            outlines[name] = msgspec.json.decode(line, type=outline.Outline)
    return outlines


outline.Outliner._compile = _compile_here


def seeds() -> Iterator[bytes]:
    yield from (WASM, zipped({"a/bot.py": CLEAN, "a/año.json": "{}"}))
    for sent in (*(row[0] for row in MENDED.values()), *PROJECTS.values()):
        if isinstance(sent, dict):
            yield TREE + BETWEEN.join(_bytes(part) for pair in sent.items() for part in pair)
        else:
            yield _bytes(sent)


def check(data: bytes) -> None:
    if data.startswith(TREE):
        parts = data.removeprefix(TREE).split(BETWEEN)
        names = (name.replace(b"\0", b"").decode(errors="replace") or "_" for name in parts[::2])
        data = zipped(list(zip(names, parts[1::2], strict=False)))
    try:
        upload = read_upload("upload", data)
    except BadUpload as refusal:
        lines = [str(refusal)]
    else:
        lines = [upload.shown_entry, *upload.notices]
        names = upload.on_disk().keys()
        assert upload.entry in names
        for path in map(PurePosixPath, names):
            assert not {"/", ".."} & set(path.parts)
            assert not names & set(map(str, path.parents))
        _check_uploads_as_itself(upload)
    assert all(line.isprintable() and len(line) < 2500 for line in lines)


def _check_uploads_as_itself(upload: Upload) -> None:
    try:
        assert read_upload("again.zip", upload.pack()) == upload
    except BadUpload as refusal:
        # Once its files are arranged, more of a broken bot's imports can be followed.
        if not re.search(", line \\d+: (there is no module|SyntaxError)", str(refusal)):
            raise


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
