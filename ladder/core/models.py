"""The core stores nothing."""
