"""Starting, advancing and cancelling challenges."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from bots.house import house_bots, pinned_bot
from engine import load_game
from engine.registry import find_game, offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.challenges import lineups
from ladder.challenges.models import Challenge, unit_of
from ladder.core.errors import Refused
from ladder.core.isolation import isolated
from ladder.matches import queue
from ladder.matches.models import Kind, Pair, Series, Status
from ladder.ratings.maths.sequential import MAX_PAIRS, Difference, Evidence
from ladder.roster import versions
from ladder.roster.house import house_version
from ladder.roster.models import Version

# A challenge keeps this many seeds in the queue, so a long one starts at once and is cheap to stop.
AHEAD = 50
MOST_PAIRS = 100_000

Reason = Challenge.CancelReason


@transaction.atomic
def start(
    *,
    challenger: User,
    version: Version,
    opponent: Version,
    pairs: int | None = None,
    sequential: bool = False,
) -> Challenge:
    """Play that many seeds or, if `sequential`, until it is clear whether `version` is stronger.

    For a sequential test, `pairs` is the most that it plays, and may be left out.
    """
    if pairs is None:
        if not sequential:
            raise Refused(
                "Say how many pairs to play, or ask for a sequential test.", field="pairs"
            )
        pairs = min(MAX_PAIRS, settings.QUOTA_CHALLENGE_PAIRS)
    _check_sides(challenger, version, opponent)
    if version.bot.game not in offered_names():
        raise Refused(f"{Reason.GAME_GONE.label} Ask the site's operator.", code="conflict")
    game = load_game(version.bot.game)
    unit = unit_of(game.seats, by_score=game.ranked_by == "score")
    if not 1 <= pairs <= MOST_PAIRS:
        raise Refused(f"A challenge has from 1 to {MOST_PAIRS:,} {unit}s.", field="pairs")
    versions.lock_owner(challenger)
    if not may.exceed_quotas(challenger):
        _check_quotas(challenger, pairs, unit)
    challenge = Challenge.objects.create(
        challenger=challenger,
        version=version,
        opponent=opponent,
        series=Series.objects.create(),
        pairs=pairs,
        sequential=sequential,
        seats=game.seats,
        by_score=game.ranked_by == "score",
    )
    _queue(challenge, range(min(pairs, AHEAD)))
    return challenge


@transaction.atomic
def find_or_start(*, challenger: User, pairs: int | None, **terms: Any) -> Challenge:
    """As `start`, for a form, which may come twice: a challenge is not repeated while it runs."""
    versions.lock_owner(challenger)
    alike = challenger.challenges.filter(status=Challenge.Status.RUNNING, **terms)
    if not terms["sequential"]:
        alike = alike.filter(pairs=pairs or 0)
    return alike.first() or start(challenger=challenger, pairs=pairs, **terms)


@transaction.atomic
def cancel(*, user: User, challenge: Challenge) -> bool:
    """Stop a challenge. The matches that it has played stay. False if it was cancelled already."""
    if not may.cancel_challenge(user, challenge.challenger_id):
        raise Refused("Only its challenger can cancel a challenge.", code="forbidden")
    challenge.refresh_from_db(from_queryset=Challenge.objects.select_for_update())
    if challenge.status == Challenge.Status.FINISHED:
        raise Refused("This challenge has already finished.", code="conflict")
    if challenge.status == Challenge.Status.CANCELLED:
        return False
    _cancel(challenge, Reason.CHALLENGER if user.pk == challenge.challenger_id else Reason.STAFF)
    return True


def why_unavailable(version: Version, *, to: User) -> str:
    """Why that user cannot have this version in a challenge. Empty if they can."""
    if reason := version.why_unplayable():
        return reason
    if version.status != Version.Status.ACTIVE and not may.act_for(to, version.bot.owner_id):
        return (
            f"{version} is on standby, as it was withdrawn or replaced."
            " Challenge an active version, or one of your own."
        )
    return ""


def advance_all() -> None:
    """Top up or close each running challenge, and each failed one that staff have retried."""
    failed_pairs = Pair.objects.filter(series=OuterRef("series"), status=Status.FAILED)
    due = Challenge.objects.filter(
        Q(status=Challenge.Status.RUNNING)
        | Q(~Exists(failed_pairs), status=Challenge.Status.FAILED)
    )
    for pk in due.values_list("pk", flat=True):
        with isolated(f"challenge {pk}"), transaction.atomic():
            if challenge := due.select_for_update().filter(pk=pk).first():
                _advance(challenge)


def _advance(challenge: Challenge) -> None:
    series = challenge.series = Series.objects.with_score().get(pk=challenge.series_id)
    left = challenge.pairs - challenge.finished_seeds
    answer = _verdict(challenge) if challenge.sequential else None
    if answer or left == 0:
        if challenge.sequential:
            challenge.verdict = answer or Challenge.Verdict.UNDECIDED
        _close(challenge, Challenge.Status.FINISHED)
    elif reason := _reason_to_cancel(challenge):
        _cancel(challenge, reason)
    elif series.failed_pairs:
        if not series.open_pairs:
            challenge.status = Challenge.Status.FAILED
            challenge.save()
    else:
        challenge.status = Challenge.Status.RUNNING
        challenge.save()
        queued = (series.finished_pairs + series.open_pairs) // challenge.pairs_a_seed
        _queue(challenge, range(queued, challenge.finished_seeds + min(left, AHEAD)))


def _verdict(challenge: Challenge) -> str | None:
    """Seeds count in the order of queueing: the quick ones, which end first, may favour one bot."""
    if challenge.by_score:
        scores = challenge.scores(until_a_gap=True)
        return _first_verdict(Difference(), (own - other for own, other in scores))
    return _first_verdict(Evidence(), challenge.results(until_a_gap=True))


def _first_verdict(evidence: Evidence | Difference, results: Iterable[Any]) -> str | None:
    for result in results:
        evidence.add(result)
        if answer := evidence.verdict():
            return answer
    return None


def _reason_to_cancel(challenge: Challenge) -> Reason | None:
    for side, left, disabled in (
        (challenge.version, Reason.CHALLENGER_LEFT, Reason.VERSION_DISABLED),
        (challenge.opponent, Reason.OPPONENT_LEFT, Reason.OPPONENT_DISABLED),
    ):
        if not side.playable:
            return left if side.bot.owner.deleted else disabled
    game, series = challenge.version.bot.game, challenge.series
    if game not in offered_names():
        return Reason.GAME_GONE
    if not find_game(game, _rules(challenge)):
        return Reason.RULES_CHANGED
    return Reason.STAFF if series.pairs.filter(status=Status.CANCELLED).exists() else None


def _rules(challenge: Challenge) -> int | None:
    return queue.rules_of(Pair.objects.filter(series=challenge.series_id))


def _cancel(challenge: Challenge, reason: Reason) -> None:
    challenge.cancel_reason = reason
    _close(challenge, Challenge.Status.CANCELLED)


def _close(challenge: Challenge, status: Challenge.Status) -> None:
    challenge.status = status
    challenge.save()
    queue.cancel(Pair.objects.filter(series=challenge.series_id))


def _queue(challenge: Challenge, seeds: range) -> None:
    if seeds:
        rules, flow = _rules(challenge), f"user {challenge.challenger.side_id}"
        new_pairs = (_by_score if challenge.by_score else _by_place)(challenge, seeds, rules)
        queue.enqueue(Kind.CHALLENGE, new_pairs, flow=flow, rules=rules)


def _by_place(challenge: Challenge, seeds: range, rules: int | None) -> Iterator[queue.NewPair]:
    sides, seats = (challenge.version, challenge.opponent), challenge.seats
    game = challenge.version.bot.game
    filler = (
        house_version(game, pinned_bot(game, rules), rules) if seats > 2 else challenge.opponent
    )
    for number in seeds:
        lineup = lineups.by_place(*sides, filler, seats=seats, seed_number=number)
        opponent = lineups.opponents_place(number, seats)
        yield queue.NewPair(lineup, challenge.series, opponent=opponent)


def _by_score(challenge: Challenge, seeds: range, rules: int | None) -> Iterator[queue.NewPair]:
    sides, seats = (challenge.version, challenge.opponent), challenge.seats
    game = challenge.version.bot.game
    declared = (house_version(game, name, rules) for name in house_bots(game, rules))
    house = [version for version in declared if version.playable]
    for number in seeds:
        seed = queue.new_seed()
        for lineup in lineups.by_score(*sides, house, seats=seats, seed_number=number):
            yield queue.NewPair(lineup, challenge.series, seed)


def _check_sides(challenger: User, version: Version, opponent: Version) -> None:
    if not may.act_for(challenger, version.bot.owner_id):
        raise Refused("Challenge with a version of your own.", code="forbidden", field="version")
    for field, side in {"version": version, "opponent": opponent}.items():
        if reason := why_unavailable(side, to=challenger):
            raise Refused(reason, field=field)
    if opponent == version:
        raise Refused("Choose an opponent other than the version itself.", field="opponent")
    if opponent.bot.game != version.bot.game:
        raise Refused(f"{opponent} plays another game than {version}.", field="opponent")


def _check_quotas(challenger: User, pairs: int, unit: str) -> None:
    if pairs > settings.QUOTA_CHALLENGE_PAIRS:
        raise Refused(
            f"The limit is {settings.QUOTA_CHALLENGE_PAIRS} {unit}s in a challenge.", field="pairs"
        )
    running = challenger.challenges.filter(status=Challenge.Status.RUNNING).count()
    if running >= settings.QUOTA_OPEN_CHALLENGES:
        raise Refused(
            f"The limit is {settings.QUOTA_OPEN_CHALLENGES} open challenges."
            " Wait for one to finish, or cancel it.",
            code="quota",
        )
