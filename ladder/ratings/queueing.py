"""Putting the matchmaker's choices in the queue."""

from collections.abc import Iterable
from datetime import timedelta

import numpy as np
from django.utils import timezone

from ladder.core.isolation import isolated
from ladder.matches.models import Kind, Match, Pair
from ladder.matches.queue import Meeting, enqueue
from ladder.ratings.competitors import active_competitors, read_prospects
from ladder.ratings.maths.matchmaker import Competitor, OpenPair, Prospects, choose_pairs
from ladder.ratings.models import Ladder
from ladder.roster.models import Version

# A newcomer waits behind the whole queue. So, however slow the workers are, it holds no more than
# the pairs that they finished in this much time, and a few to get them going.
LONGEST_WAIT = timedelta(seconds=2)
STARTING_PAIRS = 6


def queue_pairs(ladders: Iterable[Ladder], room: int) -> int:
    open_pairs = _open_pairs()
    queued = sum(not pair.running for pair in open_pairs)
    wanted = STARTING_PAIRS + _just_finished(at_most=room + queued) - queued
    if wanted <= 0:
        return 0
    rng = np.random.default_rng()
    chosen = choose_pairs(_prospects(ladders), open_pairs, room=room, rng=rng)[:wanted]
    ids = {competitor.id for pairing in chosen for competitor in pairing}
    versions = Version.objects.active().select_related("bot").in_bulk(ids)
    meetings = [
        Meeting([versions[first.id], versions[second.id]])
        for first, second in chosen
        if first.id in versions and second.id in versions
    ]
    return len(enqueue(Kind.LADDER, meetings)) if meetings else 0


def _prospects(ladders: Iterable[Ladder]) -> list[Prospects]:
    active, found = active_competitors(), []
    for ladder in ladders:
        with isolated(f"the matchmaking of {ladder.game}"):
            if prospects := read_prospects(ladder, active[ladder.game]):
                found.append(prospects)
    return found


def _just_finished(*, at_most: int) -> int:
    latest = Match.objects.filter(sequence__gt=0).order_by("-sequence")[: 2 * at_most]
    since = timezone.now() - LONGEST_WAIT
    ends = latest.values_list("kind", "finished")
    return sum(1 for kind, end in ends if kind == Kind.LADDER and end and end > since) // 2


def _open_pairs() -> list[OpenPair]:
    rows = list(Pair.objects.open().filter(kind=Kind.LADDER).values_list("version_ids", "lease"))
    versions = Version.objects.filter(pk__in={pk for lineup, _ in rows for pk in lineup})
    known = {
        row[0]: Competitor(*row) for row in versions.values_list("id", "bot__owner", "seconds")
    }
    # Of the pairs that share a lease, one is running and the others wait their turn.
    running = {lease: at for at, (_, lease) in enumerate(rows) if lease}.values()
    return [
        OpenPair((known[first], known[second]), running=at in running)
        for at, ((first, second), _) in enumerate(rows)
    ]
