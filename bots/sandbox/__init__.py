"""Bots' processes: how they are started, confined and timed. See docs/sandbox.md."""
