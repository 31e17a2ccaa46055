"""Putting the matchmaker's choices in the queue."""

import numpy as np
from django.conf import settings

from engine import GAMES
from ladder.matches.models import Kind, Pair, Status
from ladder.matches.queue import Meeting, enqueue
from ladder.ratings.matchmaker import OpenPair, choose_pairs
from ladder.ratings.models import Ladder
from ladder.ratings.prospects import Entrant, prospects
from ladder.ratings.survey import fields, survey
from ladder.roster.models import Version


def queue_pairs(room: int) -> int:
    awake = Ladder.objects.filter(game__in=GAMES, paused=False, resting=False)
    surveys = [found for each in awake if (found := survey(each.game, each.fitted_at))]
    if not surveys:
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
    chosen = choose_pairs(ladders, _open_pairs(), room=room, rng=np.random.default_rng())
    ids = {entrant.id for pairing in chosen for entrant in pairing}
    versions = Version.objects.active().select_related("bot").in_bulk(ids)
    meetings = [
        Meeting(versions[first.id], versions[second.id])
        for first, second in chosen
        if first.id in versions and second.id in versions
    ]
    return len(enqueue(Kind.LADDER, meetings)) if meetings else 0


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
