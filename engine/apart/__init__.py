"""Runs an added game's code in a process of its own, where a loop or a leak can be stopped.

Whatever goes wrong there is a GameFault here. Our own games and OpenSpiel's run in place.
"""

from engine.apart.calls import call, call_quietly, runs_apart, try_loading, with_log
from engine.apart.states import fault_ahead, guarded

__all__ = [
    "call",
    "call_quietly",
    "fault_ahead",
    "guarded",
    "runs_apart",
    "try_loading",
    "with_log",
]
