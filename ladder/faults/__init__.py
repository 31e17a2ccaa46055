"""Mistakes in a game's own code: what players are told, and what staff need to mend them."""
