"""How the site says no. Pages show the message, and the API sends all of it."""

# Each code that a refusal may have, and its usual HTTP status.
STATUSES = {
    "invalid": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "unfinished": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "quota": 409,
    "gone": 410,
    "length_required": 411,
    "too_large": 413,
    "unsupported_media_type": 415,
    "throttled": 429,
    "server_error": 500,
    "unavailable": 503,
}


class Refused(Exception):
    """A request that cannot be met. The message names the cause and the cure."""

    def __init__(
        self,
        message: str,
        *,
        code: str = "invalid",
        field: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.field = field
        self.retry_after = retry_after
