"""Putting the matchmaker's choices in the queue."""

from datetime import timedelta

import numpy as np
from django.conf import settings
from django.utils import timezone

from engine import GAMES
from ladder.matches.models import Kind, Match, Pair, Status
from ladder.matches.queue import Meeting, enqueue
from ladder.ratings.maths.matchmaker import OpenPair, choose_pairs
from ladder.ratings.maths.prospects import Entrant, prospects
from ladder.ratings.models import Ladder
from ladder.ratings.survey import fields, survey
from ladder.roster.models import Version

# A newcomer waits behind the whole queue. So, however slow the workers are, it holds no more than
# the pairs that they finished in this much time, and a few to get them going.
LONGEST_WAIT = timedelta(seconds=2)
STARTING_PAIRS = 6


def queue_pairs(room: int) -> int:
    awake = Ladder.objects.filter(game__in=GAMES, paused=False, resting=False)
    surveys = [found for each in awake if (found := survey(each.game, each.fitted_at))]
    if not surveys:
        return 0
    open_pairs = _open_pairs()
    queued = sum(not pair.running for pair in open_pairs)
    wanted = STARTING_PAIRS + _just_finished(at_most=room + queued) - queued
    if wanted <= 0:
        return 0
    # Speeds are learnt between fits, and versions are withdrawn.
    active = {entrant.id: entrant for field in fields().values() for entrant in field}
    ladders = [
        prospects(
            found.fit,
            [active.get(entrant.id, entrant) for entrant in found.entrants],
            rest_margin=settings.LADDER_REST_INTERVAL,
        )
        for found in surveys
    ]
    chosen = choose_pairs(ladders, open_pairs, room=room, rng=np.random.default_rng())[:wanted]
    ids = {entrant.id for pairing in chosen for entrant in pairing}
    versions = Version.objects.active().select_related("bot").in_bulk(ids)
    meetings = [
        Meeting(versions[first.id], versions[second.id])
        for first, second in chosen
        if first.id in versions and second.id in versions
    ]
    return len(enqueue(Kind.LADDER, meetings)) if meetings else 0


def _just_finished(*, at_most: int) -> int:
    latest = Match.objects.filter(sequence__gt=0).order_by("-sequence")[: 2 * at_most]
    since = timezone.now() - LONGEST_WAIT
    ends = latest.values_list("kind", "finished")
    return sum(1 for kind, end in ends if kind == Kind.LADDER and end and end > since) // 2


def _open_pairs() -> list[OpenPair]:
    rows = (
        Pair.objects.open()
        .filter(kind=Kind.LADDER)
        .values_list(
            *("first_id", "first__bot__owner_id", "first__seconds"),
            *("second_id", "second__bot__owner_id", "second__seconds"),
            "status",
        )
    )
    return [
        OpenPair((Entrant(*row[:3]), Entrant(*row[3:6])), running=row[6] == Status.RUNNING)
        for row in rows
    ]
