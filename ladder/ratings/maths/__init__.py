"""Ratings, matchmaking and the sequential test, as plain functions over plain data."""
