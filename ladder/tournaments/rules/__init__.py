"""Pairings, brackets and standings: plain functions, in which a player is its seed, from 1."""
