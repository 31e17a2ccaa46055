"""Bots' processes: how they are started, confined and timed. See docs/sandbox.md."""

from bots.sandbox.availability import Confinement, probe

__all__ = ["Confinement", "probe"]
