"""Unrated series that an author asks for."""
