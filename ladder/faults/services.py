"""Noting a game's faults, and what follows for the pairs that met one."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine import apart, checks
from engine.faults import GameFault, failed
from engine.registry import offered_games
from ladder.accounts.models import HOUSE
from ladder.faults.models import Fault
from ladder.matches import leases, queue
from ladder.matches.models import GAME_FAILED, Kind, Pair, PairQuerySet, Status
from ladder.roster.models import Version

FAILURES_TO_SIT_OUT = 2
FIRST_CHECKS, TRIAL_MATCHES = 4, 3
LONGEST_TEXT = 10_000

logger = logging.getLogger(__name__)


def note(fault: GameFault, *, during: str) -> None:
    """For staff and the log. Call it outside any transaction that the fault rolls back."""
    logger.error("During %s: %s\n%s", during, fault, fault.trace)
    latest = {
        "message": _storable(str(fault)[:LONGEST_TEXT]),
        "trace": _storable(fault.trace[-LONGEST_TEXT:]),
        "steps": [*fault.steps],
        "during": during[:200],
        "last_seen": timezone.now(),
    }
    Fault.objects.update_or_create(
        game=fault.game,
        rules=fault.rules,
        line=fault.line[-200:],
        defaults=latest | {"count": F("count") + 1},
        create_defaults=latest,
    )


def fail_pair(pair: Pair, fault: GameFault) -> None:
    """At once, since another attempt would fail alike. It waits for `play_again`."""
    queue.move(leases.held([pair]), Status.FAILED, last_fault=GAME_FAILED)
    note(fault, during=f"{pair} ({pair.kind})")


def failed_pairs() -> PairQuerySet:
    return Pair.with_secret.filter(status=Status.FAILED, last_fault=GAME_FAILED)


def sitting_out() -> set[int]:
    """The versions that get no more rated pairs, until their game is mended.

    A failed pair has no result, so a bot could otherwise steer into the bug whenever it is losing.
    A house bot meets everyone, and so only its pairs with other house bots count.
    """
    ours = {(game.name, game.rules) for game in offered_games()}
    rows = failed_pairs().filter(kind=Kind.LADDER).values_list("game", "rules", "version_ids")
    lineups = [set(lineup) for game, rules, lineup in rows if (game, rules) in ours]
    if not lineups:
        return set()
    house = set(Version.objects.filter(bot__owner__username=HOUSE).values_list("pk", flat=True))
    failures = Counter(pk for lineup in lineups for pk in lineup - house or lineup)
    return {pk for pk, count in failures.items() if count >= FAILURES_TO_SIT_OUT}


@transaction.atomic
def play_again(game: str) -> int:
    """Forget a game's faults, and queue the pairs that met them. Returns how many."""
    Fault.objects.filter(game=game).delete()
    # Pairs with a disabled bot will never be played, and would keep its rivals sitting out.
    rated = failed_pairs().filter(game=game, kind=Kind.LADDER)
    queue.cancel(rated.exclude(pk__in=queue.without_disabled_bots(rated)))
    return queue.retry(_to_play_again().filter(game=game))


def games_to_play_again() -> set[str]:
    """Also those whose faults were cleared at a time when the site could not play them."""
    return set(_to_play_again().values_list("game", flat=True))


def try_games() -> Iterator[str]:
    """A line for each added game that fails the first checks of `check-game`."""
    for game in filter(apart.runs_apart, offered_games()):
        try:
            for _, flaw in islice(checks.run(game, TRIAL_MATCHES), FIRST_CHECKS):
                if flaw:
                    raise failed(game, flaw)
        except GameFault as fault:
            note(fault, during="its check, as the site started")
            yield f"{fault} Run `escalera check-game` on it."


def _to_play_again() -> PairQuerySet:
    pairs = failed_pairs().exclude(kind=Kind.CHECK).filter(queue.under_our_rules())
    return queue.without_disabled_bots(pairs)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
