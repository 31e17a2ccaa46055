"""A bot's files in the one form that is stored, compared and played."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

_UNIX = 3
_READABLE_FILE = 0o100644 << 16


@dataclass(frozen=True, eq=False)
class Bundle:
    """Files by their relative POSIX names, and the name of the one that plays.

    The constructor and `unpack` check nothing. Whatever a user sends goes through
    `bots.uploads`, which is what makes the names safe to write to a folder.
    """

    files: Mapping[str, bytes] = field(repr=False)
    entry: str = "bot.py"

    @cached_property
    def sha256(self) -> str:
        """A digest of the names and contents, whatever their order or compression."""
        digest = hashlib.sha256(self.entry.encode() + b"\0")
        for name, content in sorted(self.files.items()):
            digest.update(f"{name}\0{len(content)}\0".encode())
            digest.update(content)
        return digest.hexdigest()

    @property
    def runtime(self) -> Literal["python", "wasm"]:
        return "wasm" if self.entry.endswith(".wasm") else "python"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bundle) and self.sha256 == other.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)

    def on_disk(self) -> dict[str, bytes]:
        """The files to write for a match.

        A bot runs in its entry's folder, but `src/bot.py` may be written to run from the top one.
        So its data files appear in `src/` too, by their paths from the top, where those are free.
        """
        home = self.entry[: self.entry.rfind("/") + 1]
        taken = {n.removeprefix(home).split("/")[0] for n in self.files if n.startswith(home)}
        data = [n for n in self.files if not n.endswith(".py") and n.split("/")[0] not in taken]
        return {**self.files, **{home + name: self.files[name] for name in data}}

    def pack(self) -> bytes:
        """A zip with no trace of when or where it was made. It uploads as this same bundle."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = self.entry.encode()
            for name, content in sorted(self.files.items()):
                member = zipfile.ZipInfo(name)
                member.create_system = _UNIX
                member.external_attr = _READABLE_FILE
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """The bundle that `pack` made these bytes from."""
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
            return cls(files, archive.comment.decode())


@dataclass(frozen=True)
class StoredBundle:
    """A bundle that is known by its hash. `fetch` is called only if it is not unpacked yet."""

    sha256: str
    fetch: Callable[[], Bundle]
