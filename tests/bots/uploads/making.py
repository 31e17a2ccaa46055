"""Makes uploads for tests."""

import io
import json
import warnings
import zipfile

import pytest

from bots.uploads import BadUpload, UploadLimits, read_upload

CLEAN = "import random\n\n\ndef act(turn):\n    return random.choice(turn.actions)\n"
WASM = b"\0asm\1\0\0\0"


def notebook(*cells):
    """A notebook as Jupyter saves it, with a heading above these cells of code."""
    code = [
        {"cell_type": "code", "outputs": [{"text": ["ran"]}], "source": cell.splitlines(True)}
        for cell in cells
    ]
    heading = {"cell_type": "markdown", "source": ["# My bot's notes"]}
    return json.dumps({"cells": [heading, *code], "metadata": {}, "nbformat": 4}, indent=1)


def read(upload):
    """Read a dict of files as a zip, and text or bytes as a lone file."""
    if isinstance(upload, dict):
        return read_zipped(upload)
    return read_upload("mine.py", upload.encode() if isinstance(upload, str) else upload)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip of a dict, or of a list of pairs, with each name stored exactly as it is given."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content, method)
    return buffer.getvalue()


def respelled(data, stand_in, raw):
    """The zip with a name changed to raw bytes, which leaves the UTF-8 flag unset."""
    assert len(stand_in) == len(raw)
    return data.replace(stand_in.encode(), raw)


def write_folder(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def read_zipped(files):
    return read_upload("bot.zip", zipped(files))


def refusal(filename, data, **limits):
    with pytest.raises(BadUpload) as refused:
        read_upload(
            filename, data.encode() if isinstance(data, str) else data, UploadLimits(**limits)
        )
    return str(refused.value)
