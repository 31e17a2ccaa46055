"""Putting pairs in the queue, in a fair order, and taking them out again.

The order is start-time fair queueing. Each pair belongs to a *flow*: the ladder, a tournament, an
assignment's marking, or one user's work. Its position is the moment at which it would start if its
flow had a worker to itself, so a flow of slow pairs gets no more worker time than a flow of quick
ones, and a new flow starts at the front. A user's first waiting check goes ahead of all that.
Their further checks belong to their flow, and take turns with everyone's work.
"""

import secrets
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F, Max, Min, Q

from bots.limits import Limits
from engine.registry import find_game, offered_names, offered_rules
from ladder.core.errors import Refused
from ladder.matches.durations import pair_seconds
from ladder.matches.models import (
    KINDS_OF_MATCH,
    Heartbeat,
    Kind,
    Match,
    Pair,
    PairQuerySet,
    Seat,
    Series,
    Status,
)
from ladder.roster.models import Version

# The ladder's time counts this many times over, so it gives way to a challenge and still moves.
LADDER_HANDICAP = 4
UNKNOWN_SECONDS = 1.0
# A pair that overruns its estimate by less than this is not worth a write.
SMALL_OVERRUN_SECONDS = 0.25


class NewPair(NamedTuple):
    """One pair to be played. Load the versions with their bots. A check tries out the first."""

    lineup: Sequence[Version]
    series: Series | None = None
    seed: str = ""
    """From `new_seed`, for pairs that are to share one. By default it has its own."""
    opponent: int = 1
    """The place in the lineup against which the pair counts the first's wins."""


def new_seed() -> str:
    return secrets.token_hex(16)


def playable() -> PairQuerySet:
    return Pair.with_secret.filter(under_our_rules())


def under_our_rules(pair: str = "") -> Q:
    """Pairs of the games that this process has, in the same version. `pair` is a lookup's start."""
    terms = (Q((f"{pair}game", game), (f"{pair}rules", rules)) for game, rules in offered_rules())
    return reduce(or_, terms, Q(pk=None))


@transaction.atomic
def enqueue(
    kind: Kind,
    new_pairs: Iterable[NewPair],
    *,
    flow: str = "ladder",
    rules: int | None = None,
    limits: Limits | None = None,
) -> list[Pair]:
    """Queue them, by default under the game's present rules and limits."""
    limits = limits or settings.MATCH_LIMITS
    pairs = [_row(kind, new, flow, rules, limits) for new in new_pairs]
    if not pairs:
        return []
    if kind == Kind.CHECK and not playable().open().filter(kind=kind, flow=flow).exists():
        pairs[0].priority = Pair.Priority.CHECKS
    position = _next_position(flow)
    for pair in pairs:
        pair.queue_position = position
        position += pair.cost
    Pair.with_secret.bulk_create(pairs)
    if kind in KINDS_OF_MATCH:
        matches = Match.objects.bulk_create(
            Match(pair=pair, leg=leg, game=pair.game, kind=kind)
            for pair in pairs
            for leg in range(len(pair.lineup))
        )
        Seat.objects.bulk_create(
            Seat(match_id=match.pk, number=number, version_id=version.pk, bot_id=version.bot_id)
            for match in matches
            for number, version in enumerate(match.pair.seating(match.leg))
        )
    return pairs


def rules_of(pairs: PairQuerySet) -> int | None:
    """The number of the rules that these pairs began with, if there are any."""
    return pairs.order_by("pk").values_list("rules", flat=True).first()


def rules_that_no_worker_has() -> list[tuple[str, int]]:
    """Of those that queued pairs wait for, in the games that are offered."""
    had = Heartbeat.objects.workers().filter(slots__gt=0).values_list("rules", flat=True)
    waiting = Pair.with_secret.queued().filter(game__in=offered_names())
    wanted = set(waiting.order_by().values_list("game", "rules").distinct())
    return sorted(wanted - {(game, rules) for each in had for game, rules in each}) if had else []


def match_seconds(lineup: Sequence[Version]) -> float:
    """How long a match of these should take, by their earlier ones."""
    return sum(UNKNOWN_SECONDS if each.seconds is None else each.seconds for each in lineup)


def charge(pair: Pair, seconds: float) -> None:
    """Move a flow back by the worker time that its pair took beyond the estimate."""
    overrun = seconds * _handicap(pair.kind) - pair.cost
    others = Pair.with_secret.open().exclude(flow=pair.flow)
    # With no other flow there is nobody to move behind, and a new one starts at the front anyway.
    if overrun > SMALL_OVERRUN_SECONDS * _handicap(pair.kind) and others.exists():
        waiting = Pair.with_secret.queued().filter(flow=pair.flow)
        with transaction.atomic():
            # Skipping those that are being claimed, so that this never waits for a lock.
            free = waiting.select_for_update(no_key=True, skip_locked=True).values("pk")
            Pair.with_secret.filter(pk__in=free).update(
                queue_position=F("queue_position") + overrun
            )


def cancel(pairs: PairQuerySet) -> int:
    """Call off those that are unfinished. A worker that is playing one drops it."""
    return move(pairs.exclude(status__in=[Status.FINISHED, Status.CANCELLED]), Status.CANCELLED)


def retry(pairs: PairQuerySet) -> int:
    """Give those that failed on our side a new set of attempts."""
    return requeue(without_disabled_bots(pairs.filter(status=Status.FAILED)))


def without_disabled_bots(pairs: PairQuerySet) -> PairQuerySet:
    return pairs.exclude(pk__in=pairs.with_any_of(Version.objects.filter(bot__disabled=True)))


def requeue(pairs: PairQuerySet) -> int:
    """At the front. Their old positions mean nothing, as positions restart in an empty queue."""
    in_turn = playable().open().filter(priority=Pair.Priority.MATCHES)
    front = in_turn.aggregate(at=Min("queue_position"))
    return move(pairs, Status.QUEUED, faults=0, queue_position=front["at"] or 0)


@transaction.atomic
def move(pairs: PairQuerySet, status: Status, **changes: Any) -> int:
    """Change the status of pairs and of their matches together, ending any lease."""
    ids = pairs.lock()
    Pair.with_secret.filter(id__in=ids).release(status=status, **changes)
    Match.objects.filter(pair_id__in=ids).update(status=status)
    return len(ids)


def _row(kind: Kind, new: NewPair, flow: str, rules: int | None, limits: Limits) -> Pair:
    lineup, series, seed, opponent = new
    first = lineup[0]
    if (game := find_game(first.bot.game)) is None:
        raise Refused(f"This site no longer has the game {first.bot.game}.", code="conflict")
    pair = Pair(
        kind=kind,
        version_ids=[version.pk for version in lineup],
        checked=first if kind == Kind.CHECK else None,
        series=series,
        secret=kind == Kind.MARKING or any(version.unlisted for version in lineup),
        opponent=opponent,
        game=first.bot.game,
        rules=rules or game.rules,
        seed=seed or new_seed(),
        load=limits.clock.load,
        bank=limits.clock.bank,
        increment=limits.clock.increment,
        memory_mb=limits.memory_mb,
        output_kb=limits.output_kb,
        priority=Pair.Priority.MATCHES,
        flow=flow,
        cost=pair_seconds(match_seconds(lineup), len(lineup)) * _handicap(kind),
    )
    pair.lineup = list(lineup)
    return pair


def _handicap(kind: str) -> int:
    return LADDER_HANDICAP if kind == Kind.LADDER else 1


def _next_position(flow: str) -> float:
    """Behind this flow's own pairs, or else at the front."""
    pairs, in_turn = playable().open(), Q(priority=Pair.Priority.MATCHES, status=Status.QUEUED)
    positions = pairs.aggregate(
        front=Min("queue_position", filter=in_turn),
        in_play=Max("queue_position", filter=Q(status=Status.RUNNING)),
        own=Max(F("queue_position") + F("cost"), filter=Q(flow=flow)),
    )
    return float(max(positions["own"] or 0, positions["front"] or positions["in_play"] or 0))
