"""What the worker and the scheduler call.

The mathematics is imported on first use: scipy is large, and only the scheduler needs it.
"""

from collections.abc import Sequence

from django.db.models import F

from ladder.ratings.models import Ladder, Tally


def count_pair(*, game: str, versions: tuple[int, int], winners: Sequence[int | None]) -> None:
    """Add a ladder pair to its tally, in the transaction that stores it.

    `winners` has the id of each match's winning version, or None for a draw.
    """
    hold_tallies(game)
    first, second = sorted(versions)
    won = winners.count
    score = {"wins": won(first), "draws": won(None), "losses": won(second)}
    tally = Tally.objects.filter(first=first, second=second)
    if not tally.update(**{result: F(result) + count for result, count in score.items()}):
        Tally.objects.create(game=game, first_id=first, second_id=second, **score)


def hold_tallies(game: str) -> None:
    """Note that a game's tallies change, and keep other writers out until the commit."""
    while not Ladder.objects.filter(game=game).update(changes=F("changes") + 1):
        Ladder.objects.get_or_create(game=game)


def refit() -> None:
    """Bring the ratings up to date. It writes nothing unless results or the field have changed."""
    from ladder.ratings import refitting

    refitting.refit_changed()


def top_up(room: int) -> int:
    """Queue up to `room` ladder pairs, fewer if they are long ones. Returns how many."""
    if room <= 0:
        return 0
    from ladder.ratings import queueing

    return queueing.queue_pairs(room)
