"""What a match leaves behind."""

from dataclasses import dataclass

from engine.log import Log


@dataclass(frozen=True)
class Report:
    """What one bot's owner, and nobody else, may be told."""

    prints: list[tuple[int, str]]
    """The index in the log of the step in play (0 while loading), and what it printed then."""
    error: str
    """Why it forfeited, with the file, the line and its own traceback. Empty if it did not."""
    seconds: float
    """The time that it was charged, loading included."""


@dataclass(frozen=True)
class Played:
    log: Log
    reports: tuple[Report, Report]
