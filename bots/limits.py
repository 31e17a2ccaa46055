"""The time, memory and output that a bot is allowed in one match."""

from dataclasses import dataclass
from typing import Self

_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Clock:
    """Seconds to load, then a bank of seconds that gains `increment` before each decision."""

    load: float = 5.0
    bank: float = 10.0
    increment: float = 0.05

    def __post_init__(self) -> None:
        if not all(0 <= seconds <= _DAY for seconds in (self.load, self.bank, self.increment)):
            raise ValueError(f"Each part of a clock is between 0 and {_DAY} seconds.")
        if self.load == 0:
            raise ValueError("A bot needs some time to load.")
        if self.bank == self.increment == 0:
            raise ValueError("A clock needs a bank or an increment above 0.")

    @classmethod
    def parse(cls, text: str, load: float = 5.0) -> Self:
        """Read "10+0.05" as a bank and an increment, and "10" as a bank alone."""
        bank, plus, increment = text.partition("+")
        try:
            seconds = float(bank), float(increment) if plus else 0.0
        except ValueError:
            raise ValueError(
                f"{text!r} is not a clock. Give a bank and an increment in seconds, as in 10+0.05."
            ) from None
        return cls(load, *seconds)

    def __str__(self) -> str:
        parts = (f"{seconds:f}".rstrip("0").rstrip(".") for seconds in (self.bank, self.increment))
        return "+".join(parts)


@dataclass(frozen=True)
class Limits:
    """`memory_mb` is beyond what Python and numpy take. `output_kb` is kept at each end."""

    clock: Clock = Clock()
    memory_mb: int = 512
    output_kb: int = 16

    def __post_init__(self) -> None:
        if self.memory_mb < 1:
            raise ValueError("A bot needs at least 1 MB of memory.")
        if self.output_kb < 0:
            raise ValueError("The output kept cannot be less than 0 KB.")
