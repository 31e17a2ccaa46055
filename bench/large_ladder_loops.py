"""The inside of the large ladder's benchmark. It runs through `escalera manage shell`."""

import time
from collections.abc import Callable

from django.db import transaction

from bench.simulated_ladder import long_history
from ladder.accounts.models import User
from ladder.ratings import services, tallies
from ladder.ratings.leaderboard import leaderboard
from ladder.ratings.models import Ladder, Tally
from ladder.roster.models import Bot, Version

GAME = "vanguard"
FIRST_ID = 101


def times(bots: int, clock: Callable[[], float] = time.perf_counter) -> dict[str, float]:
    """Each bot has met about 50 others, 8 times each."""

    def timed(work: Callable[[], object]) -> float:
        started = clock()
        work()
        return clock() - started

    fill(bots)
    first_fit = timed(services.refit)
    Ladder.objects.update(busy_until=None)
    for first in range(FIRST_ID, FIRST_ID + 400, 2):
        tallies.count([tallies.RatedPair(GAME, (first, first + 1), [first, first])])
    return {
        "the first fit, which writes every rating": first_fit,
        "a fit after 400 more matches": timed(services.refit),
        "reading the leaderboard": timed(lambda: leaderboard(GAME)),
        "choosing and queueing pairs": timed(lambda: services.top_up(80)),
    }


@transaction.atomic
def fill(bots: int) -> None:
    ids = range(FIRST_ID, FIRST_ID + bots)
    User.objects.bulk_create(User(pk=pk, username=f"owner{pk}") for pk in ids)
    Bot.objects.bulk_create(Bot(pk=pk, owner_id=pk, game=GAME, name="bot") for pk in ids)
    Version.objects.bulk_create(
        Version(pk=pk, bot_id=pk, number=1, status="active", seconds=0.02) for pk in ids
    )
    results, _ = long_history(versions=bots, active=bots, seed=1)
    columns = results.first + FIRST_ID, results.second + FIRST_ID, results.points.astype(int)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    Tally.objects.bulk_create(
        (Tally(game=GAME, first_id=a, second_id=b, wins=won, losses=8 - won) for a, b, won in rows),
        batch_size=1000,
    )
