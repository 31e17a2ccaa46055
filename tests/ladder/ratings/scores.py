"""Putting results on a ladder without playing them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from engine.outcome import Finish, seating
from ladder.accounts.models import HOUSE, User
from ladder.matches.outcomes import Outcome
from ladder.ratings import tallies
from tests.support import make


def score(first, second, *, wins=0, draws=0, losses=0):
    legs = [(1, 2)] * wins + [(1, 1)] * draws + [(2, 1)] * losses
    count([first, second], [[Finish(place) for place in leg] for leg in legs])


def count(lineup, legs):
    """One seed, with each leg's finishes in the order of the lineup."""
    seated = [seating(finishes, leg) for leg, finishes in enumerate(legs)]
    ids, nothing = [version.pk for version in lineup], [None] * len(legs)
    tallies.count([Outcome(0, lineup[0].bot.game, 1, ids, seated, nothing, nothing)])


def house(name="greedy", **options):
    return make.version(User.objects.get_or_create(username=HOUSE)[0], name, **options)


def statements(action):
    """The first word of each SQL statement that it runs."""
    with CaptureQueriesContext(connection) as queries:
        action()
    return [query["sql"].removeprefix("1 times: ").split()[0] for query in queries]
