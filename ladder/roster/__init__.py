"""Bots, their versions and their code."""
