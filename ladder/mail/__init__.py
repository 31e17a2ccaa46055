"""The outbox. Mail is stored at once, and a task sends it."""
