"""Counting the tallies afresh from the matches."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Count

from engine import GAMES
from ladder.matches.models import Kind, Match
from ladder.ratings.models import Rating, Tally
from ladder.ratings.refitting import refit_now
from ladder.ratings.services import hold_tallies

# For two versions, the lower id first: its wins, draws and losses.
Scores = dict[tuple[int, int], list[int]]


def rebuild() -> None:
    """Replace every tally and rating with what the matches say. Workers may go on meanwhile."""
    for game in GAMES:
        with transaction.atomic():
            hold_tallies(game)
            scores = _recount(game)
            Tally.objects.filter(game=game).delete()
            Tally.objects.bulk_create(
                (
                    Tally(game=game, first_id=first, second_id=second, wins=w, draws=d, losses=x)
                    for (first, second), (w, d, x) in scores.items()
                ),
                batch_size=1000,
            )
        tallies = Tally.objects.filter(game=game)
        Rating.objects.filter(version__bot__game=game, matches__gt=0).exclude(
            version__in=tallies.values("first")
        ).exclude(version__in=tallies.values("second")).delete()
        refit_now(game)


def tally_errors() -> list[str]:
    """A line for each tally that differs from a recount of the matches."""
    errors = []
    for game in GAMES:
        with transaction.atomic():
            hold_tallies(game)
            stored, counted = _stored(game), _recount(game)
        errors += [
            f"{game}, version {first} against {second}: the tally has {_words(has)},"
            f" but the matches have {_words(due)}."
            for first, second in sorted(stored.keys() | counted.keys())
            if (has := stored.get((first, second))) != (due := counted.get((first, second)))
        ]
    return errors


def _stored(game: str) -> Scores:
    rows = Tally.objects.filter(game=game).values_list("first", "second", "wins", "draws", "losses")
    return {(first, second): score for first, second, *score in rows}


def _recount(game: str) -> Scores:
    outcomes = (
        Match.objects.finished()
        .filter(game=game, kind=Kind.LADDER)
        .values_list("pair__first", "pair__second", "leg", "winner")
        .annotate(count=Count("*"))
    )
    scores: Scores = defaultdict(lambda: [0, 0, 0])
    for first, second, leg, winner, count in outcomes:
        seats = (second, first) if leg else (first, second)
        low, high = sorted(seats)
        scores[low, high][1 if winner is None else 0 if seats[winner] == low else 2] += count
    return scores


def _words(score: list[int] | None) -> str:
    return "{} won, {} drawn, {} lost".format(*score) if score else "nothing"
