"""What the site told its users, to be held against its database at the end."""

from datetime import datetime

from msgspec import Struct


class Upload(Struct):
    version: int
    owner: str
    game: str
    source: str
    style: int | None
    """Bots of one style play alike, though their code differs. None for one that crashes."""
    sent: datetime
    answered: datetime
    """It arrived between these two times, perhaps more than once."""


class Saved(Struct):
    source: str
    edits: int


class Ledger(Struct):
    members: int = 0
    uploads: list[Upload] = []
    drafts: dict[int, Saved] = {}
    runs: int = 0
    assignments: list[int] = []
    cups: list[int] = []
    rules: int = 1
    """The number that the game of four has reached."""
    complaints: list[str] = []
    """Answers that were wrong at the time."""
