"""Reads uploads one at a time, so that a web process never holds two of them unpacked."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.conf import settings

from bots.uploads import BadUpload, read_upload
from ladder.core.errors import Refused

# One thread reads them all. With a lock, each web thread would keep its largest upload's memory.
_reader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="uploads")


@dataclass(frozen=True)
class Packed:
    """All that the site keeps of an upload."""

    sha256: str
    archive: bytes
    shown_entry: str
    notices: list[str]


def read(filename: str, data: bytes) -> Packed:
    outcome = _reader.submit(_read, filename, data).result()
    if isinstance(outcome, str):
        raise Refused(outcome, field="file")
    return outcome


def _read(filename: str, data: bytes) -> Packed | str:
    """A refusal comes back as its message, as its traceback would keep the files in memory."""
    try:
        upload = read_upload(filename, data, settings.UPLOAD_LIMITS)
    except BadUpload as error:
        return str(error)
    return Packed(upload.sha256, upload.pack(), upload.shown_entry, list(upload.notices))
