"""Running tournaments."""


def advance_all() -> None:
    """Start the tournaments that are due, and move the running ones on."""
