"""Elo ratings, the matchmaker that feeds them, and seasons."""
