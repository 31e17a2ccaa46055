"""An upload on its way to being a bundle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bots import places
from bots.uploads.names import worth_telling
from bots.uploads.outline import Outline, Outliner
from bots.uploads.refusal import shown, some_of

_MOST_NOTICES = 20
_HEAD = 1 << 19


@dataclass
class Intake:
    """Files by their clean names. Each step of the reader changes them, and says what it did."""

    files: dict[str, bytes]
    top: str = ""
    """The name of the folder that holds all the files, where that is known."""
    packed_entry: str = ""
    """The entry, if this is a zip that `Bundle.pack` made."""
    outlines: dict[str, Outline] = field(default_factory=dict)
    outliner: Outliner = field(default_factory=Outliner)
    own_names: dict[str, str] = field(default_factory=dict)
    """What the author calls the files that have another name here."""
    _notices: list[str] = field(default_factory=list)

    def notice(self, line: str) -> None:
        self._notices.append(line)

    def notice_litter(self, litter: Iterable[str]) -> None:
        if names := worth_telling(litter):
            self.notice(f"Left out, as hidden or made by a tool: {some_of(names)}.")

    def notices(self) -> tuple[str, ...]:
        lines = list(dict.fromkeys(self._notices))
        if len(lines) > _MOST_NOTICES:
            lines[_MOST_NOTICES:] = [f"And {len(lines) - _MOST_NOTICES:,} more notices."]
        return tuple(lines)

    def called(self, name: str) -> str:
        """A file's name, for a message to its author."""
        return shown(self.own_names.get(name, name))

    def text(self, name: str) -> str:
        """As much of a source as a person could have written."""
        return self.files[name][:_HEAD].decode(errors="replace")

    def place(self, name: str, line: int) -> str:
        return places.place(self.called(name), line, self.text(name))

    def write(self, sources: Mapping[str, bytes]) -> None:
        self.files.update(sources)
        self.outlines.update(self.outliner.outline(sources))

    def move(self, old: str, new: str, *, keep: bool) -> None:
        """Give a file or a folder another name. With `keep`, it has the old one as well."""
        for name in [name for name in self.files if name == old or name.startswith(f"{old}/")]:
            renamed = new + name.removeprefix(old)
            self.files[renamed] = self.files[name]
            if name in self.outlines:
                self.outlines[renamed] = self.outlines[name]
            if not keep:
                self.drop(name)

    def drop(self, name: str) -> None:
        del self.files[name]
        self.outlines.pop(name, None)
