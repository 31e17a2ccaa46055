"""What the scheduler calls, and the task that it sends.

The mathematics is imported on first use, since scipy is large and few processes fit.
"""

from ladder.ratings import refitting
from ladder.ratings.models import Ladder


def refit_is_due() -> bool:
    return bool(refitting.games_to_refit())


def refit() -> None:
    """Bring the ratings up to date. It writes nothing unless results or the field have changed."""
    refitting.refit_changed()


def top_up(room: int) -> int:
    """Queue up to `room` ladder pairs, fewer if they are long ones. Returns how many."""
    if room <= 0 or not (ladders := Ladder.objects.playing()):
        return 0
    from ladder.ratings import queueing

    return queueing.queue_pairs(ladders, room)
