"""The queue of pairs, and the matches and logs that come out of it."""
