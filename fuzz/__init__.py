"""Fuzzers. See README.md."""
