"""What the worker and the scheduler call.

The mathematics is imported on first use, since numpy and scipy are large and few processes fit.
"""

from collections.abc import Sequence

from ladder.ratings import refitting, tallies
from ladder.ratings.models import Ladder


def count_pair(
    *,
    game: str,
    rules: int = 1,
    versions: tuple[int, int],
    winners: Sequence[int | None],
    luck: float | None = None,
    digests: Sequence[int | None] = (),
) -> None:
    """Add a ladder pair to its tally, in the transaction that then stores its matches.

    `winners` has the id of each match's winning version, or None for a draw. `luck` is the first
    version's, over both matches.
    """
    tallies.lock_tallies(game)
    counts = tallies.counts_of(versions, winners, luck, tallies.repeats_among(digests))
    tallies.add(game, rules, versions, counts)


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
