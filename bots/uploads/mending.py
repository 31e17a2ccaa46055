"""Brings a draft's sources to a form that Python can run."""

from collections.abc import Collection

from bots.uploads import pasted
from bots.uploads.draft import Draft
from bots.uploads.source import is_readable

_MOST_MENDED = 1 << 18


class Mending:
    """Mends the sources that cannot run as they are. One that works is never touched."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._room = _MOST_MENDED
        self._before: dict[str, bytes] = {}
        self._mends: dict[str, list[pasted.Mend]] = {}

    def mend_all(self) -> None:
        draft, mended = self._draft, {}
        for name in sorted(draft.outlines.keys() - self._mends.keys(), key=len):
            source, outline = draft.files[name], draft.outlines[name]
            cannot_run = outline.error or outline.needs_ipython or pasted.has_chat_heading(source)
            if cannot_run and len(source) <= self._room and is_readable(source):
                self._room -= len(source)
                text, self._mends[name] = pasted.mend(source.decode())
                if self._mends[name]:
                    self._before[name], mended[name] = source, text.encode()
        draft.write(mended)

    def keep_only(self, used: Collection[str]) -> None:
        """Tell of the mends to the modules that the bot uses, and undo the others."""
        draft = self._draft
        for name in sorted(draft.outlines):
            if name not in used:
                draft.files[name] = self._before.get(name, draft.files[name])
                continue
            for mend in self._mends.get(name, ()):
                draft.notice(f"{draft.place(name, mend.line)}: {mend.what}")
