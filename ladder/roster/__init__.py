"""Bots, their versions and their code, as data. Their pages and API are in `submissions`."""
