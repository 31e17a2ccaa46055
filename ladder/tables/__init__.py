"""Matches that people play, against a bot or a friend. They count for no rating."""
