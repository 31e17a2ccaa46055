"""How a service says no. Pages show the message, and the API sends all of it."""

from typing import Literal

Code = Literal["invalid", "forbidden", "conflict", "quota", "too_large", "unavailable"]


class Refused(Exception):
    """A request that cannot be met. The message names the cause and the cure."""

    def __init__(
        self,
        message: str,
        *,
        code: Code = "invalid",
        field: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.field = field
        self.retry_after = retry_after
