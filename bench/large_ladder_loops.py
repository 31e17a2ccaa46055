"""The inside of the large ladder's benchmark. It runs through `escalera manage shell`."""

import time
from datetime import datetime
from statistics import fmean, median

from django.db import connection, transaction
from django.utils import timezone

from bench.simulated_ladder import long_history
from ladder.accounts.models import User
from ladder.matches.models import Match, Pair
from ladder.ratings import services
from ladder.ratings.models import Ladder, Tally
from ladder.roster.house import house_version
from ladder.roster.models import Bot, Version

GAME = "vanguard"
FIRST_ID = 101


def fill(bots: int) -> None:
    """Copies of `random` take the house's place. Each has met about 50 others, 8 times each."""
    ids, code = range(FIRST_ID, FIRST_ID + bots), house_version(GAME, "random").sha256
    results, _ = long_history(versions=bots, active=bots, seed=1)
    columns = results.first + FIRST_ID, results.second + FIRST_ID, results.points.astype(int)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    with transaction.atomic():
        Version.objects.update(status="standby")
        User.objects.bulk_create(User(pk=pk, username=f"owner{pk}") for pk in ids)
        Bot.objects.bulk_create(Bot(pk=pk, owner_id=pk, game=GAME, name="bot") for pk in ids)
        Version.objects.bulk_create(
            Version(pk=pk, bot_id=pk, number=1, sha256=code, status="active", seconds=0.015)
            for pk in ids
        )
        Tally.objects.bulk_create(
            (Tally(game=GAME, first_id=a, second_id=b, wins=n, losses=8 - n) for a, b, n in rows),
            batch_size=1000,
        )
    services.refit()
    connection.cursor().execute("ANALYZE")


def watch(seconds: float) -> dict[str, float]:
    """A result is on the leaderboard once a fit has ended that began after it was stored."""
    while Match.objects.finished().count() < 300:
        time.sleep(1)
    ended: dict[datetime, datetime] = {}  # each fit, by when it began
    busy, empty, start = [], [], timezone.now()
    while (timezone.now() - start).total_seconds() < seconds:
        ended.setdefault(Ladder.objects.get(game=GAME).fitted_at or start, timezone.now())
        leases = set(Pair.objects.open().values_list("lease", flat=True))
        busy.append(len(leases - {None}))
        empty.append(None not in leases)
        time.sleep(0.1)
    stored = Match.objects.filter(finished__range=(start, timezone.now()))
    delays = [
        (min(end for began, end in ended.items() if began > at) - at).total_seconds()
        for at in stored.filter(finished__lt=max(ended)).values_list("finished", flat=True)
        if at
    ]
    return {
        "median": median(delays),
        "longest": max(delays),
        "busy": fmean(busy),
        "empty": fmean(empty),
        "matches": stored.count(),
    }
