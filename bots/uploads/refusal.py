"""How an upload is refused."""

from collections.abc import Iterable

from bots.clues import Clues
from bots.explanations import explain
from engine.telling import listed

_LONGEST_QUOTE = 160
_LONGEST_ADVICE = 600
_MOST_LISTED = 5


class BadUpload(ValueError):
    """Its message is for the author: one printable line with the cause and the cure."""


def shown(text: str) -> str:
    """Text from the upload, made short and printable enough to stand in a message."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    return _printable(text)


def advice_on(clues: Clues) -> str:
    """What the table of explanations has to add to a sentence."""
    return _printable(f" {explain(clues)}".rstrip()[:_LONGEST_ADVICE])


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def some_of(names: Iterable[str]) -> str:
    """`a.py, b.py and 7 more`, fit to stand in a message."""
    ordered = sorted(names)
    words = [shown(name) for name in ordered[:_MOST_LISTED]]
    if len(ordered) > _MOST_LISTED:
        words.append(f"{len(ordered) - _MOST_LISTED:,} more")
    return listed(words)
