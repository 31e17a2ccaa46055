"""Putting results on a ladder without playing them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.accounts.models import HOUSE, User
from ladder.ratings import tallies
from tests.support import make


def score(first, second, *, wins=0, draws=0, losses=0):
    winners = [first.pk] * wins + [None] * draws + [second.pk] * losses
    tallies.count([tallies.RatedPair(first.bot.game, (first.pk, second.pk), winners)])


def house(name="greedy", **options):
    return make.version(User.objects.get_or_create(username=HOUSE)[0], name, **options)


def statements(action):
    """The first word of each SQL statement that it runs."""
    with CaptureQueriesContext(connection) as queries:
        action()
    return [query["sql"].removeprefix("1 times: ").split()[0] for query in queries]
