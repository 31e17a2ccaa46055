"""What the reader makes of an upload."""

from dataclasses import dataclass

from bots.bundle import Bundle


@dataclass(frozen=True, eq=False)
class Upload(Bundle):
    """A bundle, with what its author should know about how it was read. That is not hashed."""

    plays: str = "bot.py"
    """The file that plays, as its author named it."""
    notices: tuple[str, ...] = ()
    """A printable line for each thing that was chosen, mended or left out."""
