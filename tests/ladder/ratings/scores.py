"""Putting results on a ladder without playing them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.accounts.models import HOUSE, User
from ladder.ratings.services import count_pair
from tests.support import make


def score(first, second, *, wins=0, draws=0, losses=0):
    winners = [first.pk] * wins + [None] * draws + [second.pk] * losses
    count_pair(game=first.bot.game, versions=(first.pk, second.pk), winners=winners)


def house(name="greedy", **options):
    return make.version(User.objects.get_or_create(username=HOUSE)[0], name, **options)


def statements(action):
    """The first word of each SQL statement that it runs."""
    with CaptureQueriesContext(connection) as queries:
        action()
    return [query["sql"].split()[0] for query in queries]
