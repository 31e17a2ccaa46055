"""Entering, changing and withdrawing versions, until the start."""

from collections import Counter

from django.db import transaction
from django.db.models import F, Q, QuerySet

from engine.telling import counted
from ladder.accounts import may
from ladder.accounts.models import HOUSE, User
from ladder.core.errors import Refused
from ladder.roster.models import Version
from ladder.tournaments.models import Entry, Tournament

_BEST_FIRST = (
    F("rating__provisional").asc(nulls_last=True),
    F("rating__elo").desc(nulls_last=True),
    F("rating__score").desc(nulls_last=True),
)


@transaction.atomic
def enter(*, user: User, tournament: Tournament, version: Version) -> Entry:
    """An author enters versions of their own, up to the limit. An organiser enters any."""
    tournament.lock_open()
    _check_version(user, tournament, version)
    if not tournament.is_run_by(user) and not has_room(user, tournament):
        raise Refused(
            f"The limit is {counted(tournament.entries_per_user, 'entry', 'entries')} for each"
            f" {'team, with its members' if user.team_id else 'user'}."
            " Change or withdraw one of yours.",
            code="quota",
        )
    _check_room(tournament, 1)
    tournament.withdrawn.remove(version.bot_id)
    return tournament.entries.create(version=version)


def candidates(tournament: Tournament) -> QuerySet[Version]:
    """The versions that could be entered, the active ones first."""
    return (
        Version.objects.playable()
        .filter(bot__game=tournament.game)
        .exclude(entries__tournament=tournament)
        .select_related("bot__owner")
        .order_by("status", "bot__name", "bot_id", "-number")
    )


def has_room(user: User, tournament: Tournament) -> bool:
    """A team and its members share one owner's entries."""
    own = Q(version__bot__owner=user.side_id) | Q(version__bot__owner__team=user.side_id)
    return tournament.entries.filter(own).count() < tournament.entries_per_user


@transaction.atomic
def enter_active_bots(*, user: User, tournament: Tournament, house: bool = False) -> int:
    """Enter each owner's best active bots, as many as they could themselves. Returns how many.

    More could lose to each other on purpose. A bot that was withdrawn leaves its place empty.
    """
    tournament.check_run_by(user)
    tournament.lock_open()
    entered = tournament.entries.select_related("version__bot__owner")
    settled = [entry.version.bot for entry in entered]
    settled += tournament.withdrawn.exclude(pk__in=entered.values("version__bot"))
    versions = (
        Version.objects.active()
        .filter(bot__game=tournament.game, bot__disabled=False)
        .exclude(bot__in=settled)
        .select_related("bot__owner")
    )
    if not house:
        versions = versions.exclude(bot__owner__username=HOUSE)
    taken, chosen = Counter(bot.owner.side_id for bot in settled), []
    for version in versions.order_by(*_BEST_FIRST, "bot_id"):
        owner = version.bot.owner
        taken[owner.side_id] += 1
        is_unlimited = owner.is_house or tournament.is_run_by(owner)
        if is_unlimited or taken[owner.side_id] <= tournament.entries_per_user:
            chosen.append(version)
    _check_room(tournament, len(chosen))
    chosen.sort(key=lambda version: version.bot_id)
    Entry.objects.bulk_create(Entry(tournament=tournament, version=version) for version in chosen)
    return len(chosen)


@transaction.atomic
def change(*, user: User, entry: Entry, version: Version) -> None:
    """Put another version in this entry's place."""
    _take(user, entry)
    if version != entry.version:
        _check_version(user, entry.tournament, version)
        entry.tournament.withdrawn.add(entry.version.bot_id)
        entry.tournament.withdrawn.remove(version.bot_id)
        entry.version, entry.name, entry.owner = version, "", ""  # a deleted owner's are kept early
        entry.save(update_fields=["version", "name", "owner"])


@transaction.atomic
def withdraw(*, user: User, entry: Entry, shown: int | None = None) -> None:
    """`shown` is the id of the version that the user believes to be entered."""
    _take(user, entry)
    if shown and shown != entry.version_id:
        message = f"That entry has been changed to {entry.version}, so nothing was withdrawn."
        raise Refused(message, code="conflict")
    entry.tournament.withdrawn.add(entry.version.bot_id)
    entry.delete()


def _take(user: User, entry: Entry) -> None:
    tournament = entry.tournament
    if not (may.act_for(user, entry.version.bot.owner_id) or tournament.is_run_by(user)):
        raise Refused("Only its author or the organiser can change an entry.", code="forbidden")
    tournament.lock_open()
    if not tournament.entries.filter(pk=entry.pk, version=entry.version).exists():
        raise Refused("That entry has just been changed or withdrawn.", code="conflict")


def _check_version(user: User, tournament: Tournament, version: Version) -> None:
    if not (may.act_for(user, version.bot.owner_id) or tournament.is_run_by(user)):
        raise Refused("Enter a version of your own.", code="forbidden", field="version")
    if version.bot.game != tournament.game:
        raise Refused(f"{version} does not play {tournament.game_title}.", field="version")
    if reason := version.why_unplayable():
        raise Refused(reason, field="version")
    if tournament.entries.filter(version=version).exists():
        raise Refused(f"{version} is already entered.", code="conflict", field="version")


def _check_room(tournament: Tournament, more: int) -> None:
    total = tournament.entries.count() + more
    if total > tournament.most_entries:
        raise Refused(
            f"That would make {total} entries, and this format takes {tournament.most_entries}.",
            code="conflict",
        )
