"""Reads a zip without believing what it says about itself."""

import io
import stat
import struct
import zipfile
import zlib
from contextlib import suppress

from bots.uploads.intake import Intake
from bots.uploads.limits import UploadLimits
from bots.uploads.names import clean_name, outside_environments
from bots.uploads.refusal import BadUpload, shown
from bots.uploads.source import is_source

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075
_LITTER_ALLOWANCE = 20_000
_UNDATED = (1980, 1, 1, 0, 0, 0)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, NotImplementedError, OverflowError, ValueError),
)


def is_zip(filename: str, data: bytes) -> bool:
    """Zips are known by their first bytes. One with a preamble must also be named as a zip."""
    return data.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00PK")) or (
        filename.lower().endswith((".zip", ".pyz")) and b"PK\5\6" in data
    )


def read_zip(data: bytes, limits: UploadLimits) -> Intake:
    """The zip's files by their clean names, without its litter."""
    # zipfile builds an object for every entry before anything can count them.
    limits.check_count(data.count(b"PK\1\2") - _LITTER_ALLOWANCE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members, litter = _sort_members(archive)
            limits.check_count(len(members))
            limits.check_unpacked({name: member.file_size for name, member in members.items()})
            if sum(member.compress_size for member in members.values()) > len(data):
                raise zipfile.BadZipFile("its entries overlap")
            intake = Intake({name: _content(archive, name, each) for name, each in members.items()})
            intake.packed_entry = _packed_entry(archive.comment.decode(errors="replace"), members)
            intake.notice_litter(litter)
            return intake
    except BadUpload:
        raise
    except _DAMAGE as error:
        raise BadUpload("The zip is damaged or cut off. Make it again and send that.") from error


def _packed_entry(comment: str, members: dict[str, zipfile.ZipInfo]) -> str:
    """`Bundle.pack` names the entry and dates nothing. A file added since then has a date."""
    untouched = all(member.date_time == _UNDATED for member in members.values())
    can_play = comment in members and (is_source(comment) or comment == "bot.wasm")
    return comment if untouched and can_play else ""


def _sort_members(archive: zipfile.ZipFile) -> tuple[dict[str, zipfile.ZipInfo], list[str]]:
    """The files that are wanted, and the names of the rest."""
    members: dict[str, zipfile.ZipInfo] = {}
    litter = []
    for member in archive.infolist():
        raw = _name(member)
        if _is_folder(raw, member):
            continue
        if (name := clean_name(raw)) is None:
            litter.append(raw)
        elif members.setdefault(name, member).CRC != member.CRC:
            raise BadUpload(
                f"The zip has two different files named {shown(name)}. "
                "Delete the zip and make it afresh."
            )
    wanted = outside_environments(members)
    litter += members.keys() - wanted
    return {name: member for name, member in members.items() if name in wanted}, litter


def _is_folder(name: str, member: zipfile.ZipInfo) -> bool:
    marked = stat.S_ISDIR(member.external_attr >> 16) or bool(member.external_attr & 0x10)
    return name.endswith(("/", "\\")) or (marked and not member.file_size)


def _name(member: zipfile.ZipInfo) -> str:
    """Archivers spell names in three ways without setting the flag that says UTF-8."""
    if member.flag_bits & _UTF8_NAME:
        return member.orig_filename
    raw = member.orig_filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return (_unicode_path(member.extra) or raw).decode()
    # Windows in Western Europe. It agrees with cp437, the American page, on accented letters.
    return raw.decode("cp850")


def _unicode_path(extra: bytes) -> bytes:
    start = 0
    while start + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, start)
        if field == _UNICODE_PATH_FIELD:
            return extra[start + 9 : start + 4 + size]  # after a version byte and a checksum
        start += 4 + size
    return b""


def _content(archive: zipfile.ZipFile, name: str, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise BadUpload("The zip is encrypted. Send a zip that has no password.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise BadUpload(f"{shown(name)} is a symbolic link. Put the file itself in the zip.")
    # zipfile bounds the output of no other method.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = zipfile.compressor_names.get(member.compress_type, "an unknown method")  # type: ignore[attr-defined]
        raise BadUpload(
            f"{shown(name)} is compressed with {method}. "
            "Zip it again with the usual method, Deflate."
        )
    with archive.open(member) as stream:
        # Asking for a size keeps an entry that understates its own from unpacking any further.
        return stream.read(member.file_size + 1)
