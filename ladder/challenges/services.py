"""Starting, advancing and cancelling challenges."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from ladder.accounts.models import User
from ladder.challenges.models import Challenge
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Kind, Pair, Series, Status
from ladder.ratings.maths.sequential import verdict
from ladder.roster import versions
from ladder.roster.models import Version

# A challenge keeps this many pairs in the queue, so a long one starts at once and is cheap to stop.
AHEAD = 50
MOST_PAIRS = 100_000


@transaction.atomic
def start(
    *, challenger: User, version: Version, opponent: Version, pairs: int, sequential: bool = False
) -> Challenge:
    """Play that many pairs or, if `sequential`, until it is clear whether `version` is stronger."""
    _check_sides(challenger, version, opponent)
    if not 1 <= pairs <= MOST_PAIRS:
        raise Refused(f"A challenge has from 1 to {MOST_PAIRS:,} pairs.", field="pairs")
    versions.lock_owner(challenger)
    if not challenger.is_staff:
        _check_quotas(challenger, pairs)
    challenge = Challenge.objects.create(
        challenger=challenger,
        series=Series.objects.create(first=version, second=opponent),
        pairs=pairs,
        sequential=sequential,
    )
    _queue(challenge, min(pairs, AHEAD))
    return challenge


@transaction.atomic
def cancel(*, user: User, challenge: Challenge) -> None:
    """Stop a challenge. The matches that it has played stay."""
    if user.pk != challenge.challenger_id and not user.is_staff:
        raise Refused("Only its challenger can cancel a challenge.", code="forbidden")
    challenge.refresh_from_db(from_queryset=Challenge.objects.select_for_update())
    if challenge.status == Challenge.Status.FINISHED:
        raise Refused("This challenge has already finished.", code="conflict")
    _close(challenge, Challenge.Status.CANCELLED)


def advance_all() -> None:
    """Top up or close each running challenge, and each failed one that staff have retried."""
    failed_pairs = Pair.objects.filter(series=OuterRef("series"), status=Status.FAILED)
    due = Challenge.objects.filter(
        Q(status=Challenge.Status.RUNNING)
        | Q(~Exists(failed_pairs), status=Challenge.Status.FAILED)
    )
    for pk in due.values_list("pk", flat=True):
        with transaction.atomic():
            if challenge := due.select_for_update().filter(pk=pk).first():
                _advance(challenge)


def _advance(challenge: Challenge) -> None:
    series = challenge.series = Series.objects.with_score().get(pk=challenge.series_id)
    left = challenge.pairs - series.finished_pairs
    answer = verdict(challenge.pair_counts()) if challenge.sequential else None
    if answer or left == 0:
        if challenge.sequential:
            challenge.verdict = answer or Challenge.Verdict.UNDECIDED
        _close(challenge, Challenge.Status.FINISHED)
    elif series.pairs.filter(status=Status.CANCELLED).exists() or not (
        series.first.playable and series.second.playable
    ):
        _close(challenge, Challenge.Status.CANCELLED)
    elif series.failed_pairs:
        if not series.open_pairs:
            challenge.status = Challenge.Status.FAILED
            challenge.save()
    else:
        challenge.status = Challenge.Status.RUNNING
        challenge.save()
        _queue(challenge, min(left, AHEAD) - series.open_pairs)


def _close(challenge: Challenge, status: Challenge.Status) -> None:
    challenge.status = status
    challenge.save()
    queue.cancel(Pair.objects.filter(series=challenge.series_id))


def _queue(challenge: Challenge, pairs: int) -> None:
    series = challenge.series
    meeting = queue.Meeting(series.first, series.second, series)
    queue.enqueue(Kind.CHALLENGE, [meeting] * pairs, flow=f"user {challenge.challenger_id}")


def _check_sides(challenger: User, version: Version, opponent: Version) -> None:
    if version.bot.owner_id != challenger.pk:
        raise Refused("Challenge with a version of your own.", code="forbidden", field="version")
    for field, side in {"version": version, "opponent": opponent}.items():
        if not side.playable:
            state = "disabled" if side.bot.disabled else side.status
            raise Refused(f"{side} cannot play: it is {state}.", field=field)
    if opponent == version:
        raise Refused("Choose an opponent other than the version itself.", field="opponent")
    if opponent.bot.game != version.bot.game:
        raise Refused(f"{opponent} plays another game than {version}.", field="opponent")
    if opponent.status != Version.Status.ACTIVE and opponent.bot.owner_id != challenger.pk:
        raise Refused(
            f"{opponent} is on standby. Challenge an active version, or one of your own.",
            field="opponent",
        )


def _check_quotas(challenger: User, pairs: int) -> None:
    if pairs > settings.QUOTA_CHALLENGE_PAIRS:
        raise Refused(
            f"The limit is {settings.QUOTA_CHALLENGE_PAIRS} pairs in a challenge.", field="pairs"
        )
    running = challenger.challenges.filter(status=Challenge.Status.RUNNING).count()
    if running >= settings.QUOTA_OPEN_CHALLENGES:
        raise Refused(
            f"The limit is {settings.QUOTA_OPEN_CHALLENGES} open challenges."
            " Wait for one to finish, or cancel it.",
            code="quota",
        )
