"""What an organiser can do with a tournament, and the scheduler's part in it."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.core import times
from ladder.core.errors import Refused
from ladder.core.isolation import isolated
from ladder.core.validation import check_offered, clean_name
from ladder.matches import queue
from ladder.matches.models import Pair
from ladder.roster import names
from ladder.roster.versions import lock_owner
from ladder.tournaments import running
from ladder.tournaments.models import NAME_LENGTH, Entry, Fixture, Tournament


def create(*, organiser: User, **terms: Any) -> Tournament:
    """The terms: name, game, format, and any of pairs, rounds, entries_per_user, starts_at."""
    check_may_create(organiser)
    tournament = Tournament(organiser=organiser, **terms)
    _check_terms(tournament)
    _check_time(tournament)
    tournament.save()
    return tournament


@transaction.atomic
def find_or_create(*, organiser: User, **terms: Any) -> Tournament:
    """For a form, which may come twice: an open tournament on the very same terms is the one."""
    lock_owner(organiser)
    terms["name"] = clean_name(terms["name"], of="tournament", longest=NAME_LENGTH)
    alike = Tournament.objects.filter(organiser=organiser, status=Tournament.Status.OPEN, **terms)
    return alike.first() or create(organiser=organiser, **terms)


def check_may_create(user: User) -> None:
    if not may.organise(user):
        raise Refused(
            "Only organisers can create a tournament. Ask staff for the permission.",
            code="forbidden",
        )


@transaction.atomic
def amend(*, user: User, tournament: Tournament, **terms: Any) -> None:
    """Change any of the terms before the start."""
    tournament.check_run_by(user)
    tournament.lock_open()
    changes = {name: value for name, value in terms.items() if getattr(tournament, name) != value}
    if "format" in changes and "rounds" not in terms:
        changes["rounds"] = None
    for name, value in changes.items():
        setattr(tournament, name, value)
    _check_terms(tournament)
    if "starts_at" in changes:
        _check_time(tournament)
        tournament.start_problem = ""
    entries = tournament.entries.count()
    if entries and "game" in changes:
        raise Refused("The game cannot change once there are entries.", field="game")
    if entries > tournament.most_entries:
        raise Refused(
            f"That format takes up to {tournament.most_entries} entries, and there are {entries}.",
            field="format",
        )
    tournament.save()


@transaction.atomic
def start(*, user: User, tournament: Tournament) -> None:
    """Close the entries, seed them, and queue the first round."""
    tournament.check_run_by(user)
    tournament.lock_open()
    running.begin(tournament)


@transaction.atomic
def cancel(*, user: User, tournament: Tournament) -> None:
    """Call it off. The matches that it has played stay, and nobody wins it."""
    tournament.check_run_by(user)
    tournament.lock()
    if tournament.status == Tournament.Status.FINISHED:
        raise Refused("This tournament has already finished.", code="conflict")
    tournament.status = Tournament.Status.CANCELLED
    tournament.ended = tournament.ended or timezone.now()
    tournament.save()
    queue.cancel(Pair.objects.filter(series__in=tournament.fixtures.undecided().values("series")))
    names.keep(tournament.entries.all())


@transaction.atomic
def retry(*, user: User, tournament: Tournament) -> int:
    """Queue again the pairs that failed on our side or that staff cancelled. Returns how many."""
    tournament.check_run_by(user)
    tournament.lock()
    if tournament.status != Tournament.Status.RUNNING:
        raise Refused(
            f"This tournament is {tournament.status}, so there is nothing to retry.",
            code="conflict",
        )
    return queue.requeue(tournament.stalled_pairs())


def advance_all() -> None:
    """Start the tournaments that are due, and move the running ones on. One read if none can."""
    fixtures = Fixture.objects.filter(tournament=OuterRef("pk")).needing_attention()
    entries = Entry.objects.filter(tournament=OuterRef("pk")).to_disqualify()
    can_move = Exists(fixtures) | Exists(entries)
    due = Tournament.objects.filter(
        Q(status=Tournament.Status.OPEN, starts_at__lte=timezone.now(), start_problem="")
        | Q(can_move, status=Tournament.Status.RUNNING, game__in=offered_names())
    )
    for pk in due.order_by("pk").values_list("pk", flat=True):
        with isolated(f"tournament {pk}"), transaction.atomic():
            # Whoever holds the lock is moving it on, and the next call catches what they miss.
            mine = due.select_for_update(of=["self"], no_key=True, skip_locked=True)
            if tournament := mine.filter(pk=pk).first():
                _advance(tournament)


def _advance(tournament: Tournament) -> None:
    if tournament.status == Tournament.Status.RUNNING:
        running.advance(tournament)
        return
    try:
        running.begin(tournament)
    except Refused as refusal:
        # It now waits for its organiser: to start with the next entry would shut out the rest.
        tournament.start_problem = refusal.message
        tournament.save(update_fields=["start_problem"])


def _check_terms(tournament: Tournament) -> None:
    tournament.name = clean_name(tournament.name, of="tournament", longest=NAME_LENGTH)
    check_offered(tournament.game)
    tournament.take_shape()
    if tournament.rounds is not None and tournament.format != Tournament.Format.SWISS:
        raise Refused("Only a Swiss takes a number of rounds. Leave it out.", field="rounds")


def _check_time(tournament: Tournament) -> None:
    now = timezone.now()
    if tournament.starts_at and tournament.starts_at <= now:
        raise Refused(f"That time has passed: it is now {times.in_words(now)}.", field="starts_at")
    if tournament.starts_at:
        times.check_not_too_far(tournament.starts_at, field="starts_at")
