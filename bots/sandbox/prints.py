"""What a bot printed, by step: the first and the last of it, in bounded memory."""

from collections import deque
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter


class Prints:
    def __init__(self, bytes_at_each_end: int) -> None:
        self._room = bytes_at_each_end
        self._first: list[tuple[int, bytes]] = []
        self._last: deque[tuple[int, bytes]] = deque()
        self._first_size = self._last_size = self.left_out = 0
        self._gap_step = 0

    def add(self, step: int, printed: bytes) -> None:
        if head := printed[: self._room - self._first_size]:
            self._first.append((step, head))
            self._first_size += len(head)
        if rest := printed[len(head) :]:
            self._last.append((step, rest))
            self._last_size += len(rest)
        while (excess := self._last_size - self._room) > 0:
            self._gap_step, oldest = self._last.popleft()
            if len(oldest) > excess:
                self._last.appendleft((self._gap_step, oldest[excess:]))
            self._last_size -= min(excess, len(oldest))
            self.left_out += min(excess, len(oldest))

    def restore(self, by_step: Iterable[tuple[int, str]], left_out: int) -> None:
        """Forget all that was added, and go on from where another `Prints` stopped."""
        self._first, self._last = [], deque()
        self._first_size = self._last_size = 0
        self.left_out = left_out
        for step, text in by_step:
            before, note, after = text.partition(_gap_note(left_out))
            self._gap_step = step if note else self._gap_step
            self.add(step, (before + after).encode())

    def by_step(self) -> list[tuple[int, str]]:
        gap = [(self._gap_step, _gap_note(self.left_out).encode())] if self.left_out else []
        return [
            (step, storable(b"".join(piece for _, piece in pieces).decode(errors="replace")))
            for step, pieces in groupby([*self._first, *gap, *self._last], itemgetter(0))
        ]


def _gap_note(left_out: int) -> str:
    return f"\n[… {left_out:,} bytes left out …]\n"


def storable(text: str) -> str:
    """PostgreSQL takes no NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")
