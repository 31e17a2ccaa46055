"""What an added game's process may take."""

SECONDS = 5
"""For one call of the game's code, such as `play`, `view` or `words`."""
LOADING_SECONDS = 15
MEMORY_MB = 1024
MOST_STEPS = 100_000
