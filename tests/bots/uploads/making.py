"""Makes uploads for tests."""

import io
import warnings
import zipfile

import pytest

from bots.uploads import BadUpload, UploadLimits, read_upload

CLEAN = "import random\n\n\ndef act(turn):\n    return random.choice(turn.actions)\n"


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
