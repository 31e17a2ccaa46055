"""Tournaments for tests, and results chosen by the test where no match needs to be played."""

from django.contrib.auth.models import Permission
from django.db.models import Case, When

from ladder.matches import queue
from ladder.matches.models import Pair, Seat, Status
from ladder.tournaments import entries, services
from ladder.tournaments.models import Tournament
from ladder.tournaments.overview import Overview
from tests.support import make

FORMATS = Tournament.Format.values
WIN, LEVEL, LOSS = (2, 0), (1, 1), (0, 2)


def organiser():
    """Not staff: a user who has been given the permission."""
    user = make.user()
    user.user_permissions.add(Permission.objects.get(codename="add_tournament"))
    return user


def opened(format="round-robin", players=0, **terms):
    """`players` is a list of versions, or how many to make."""
    terms = {"name": "Cup", "game": "vanguard", "format": format, "pairs": 1} | terms
    cup = services.create(organiser=organiser(), **terms)
    if isinstance(players, int):
        players = [make.version() for _ in range(players)]
    for version in players:
        entries.enter(user=cup.organiser, tournament=cup, version=version)
    return cup


def started(*arguments, **terms):
    cup = opened(*arguments, **terms)
    services.start(user=cup.organiser, tournament=cup)
    return cup


def pairs_of(cup):
    return Pair.objects.filter(series__fixture__tournament=cup)


def score(pairs, result=WIN):
    """Finish the queued pairs of two seats with those wins and losses for the first version."""
    seats = Seat.objects.filter(match__pair__in=list(pairs.queued()))
    for leg in (0, 1):
        winner = leg if leg < result[0] else 1 - leg
        place = Case(When(number=winner, then=1), default=2)
        seats.filter(match__leg=leg).update(place=place)
    queue.move(pairs.queued(), Status.FINISHED)


def play_out(cup, result=WIN):
    while pairs_of(cup).queued().exists():
        score(pairs_of(cup), result)
        services.advance_all()
    return look(cup)


def look(cup):
    cup.refresh_from_db()
    return Overview(cup)
