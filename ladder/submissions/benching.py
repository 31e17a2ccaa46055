"""Taking a version that keeps forfeiting off the ladder."""

from django.core.mail import send_mail
from django.db import transaction

from ladder.accounts.models import HOUSE
from ladder.matches.models import Kind, Seat, Status
from ladder.roster import house, versions
from ladder.roster.models import Version

FORFEITS_IN_A_ROW = 10
LOOK_BACK = 500


def bench_if_broken(version: Version) -> None:
    """Send a version that keeps forfeiting on the ladder to standby, and tell its owner."""
    latest = Seat.objects.filter(version=version).order_by("-match_id").select_related("match")
    # One for each match: a house bot may fill several seats.
    by_match = {
        seat.match_id: seat
        for seat in latest[:LOOK_BACK]
        if seat.match.kind == Kind.LADDER and seat.match.status == Status.FINISHED
    }
    rated = list(by_match.values())[:FORFEITS_IN_A_ROW]
    if sum(bool(seat.forfeit) for seat in rated) < FORFEITS_IN_A_ROW:
        return
    message = (
        f"{version} forfeited {FORFEITS_IN_A_ROW} ladder matches in a row, so it is now on standby."
        f" The last was match {rated[0].match_id} ({rated[0].forfeit}), whose replay shows you the"
        " error."
    )
    owner = version.bot.owner
    with transaction.atomic():
        versions.lock_owner(owner)
        active = Version.objects.active().filter(pk=version.pk)
        if active.update(status=Version.Status.STANDBY, message=message):
            people = owner.teammates.filter(is_active=True) if owner.is_team else [owner]
            send_mail(f"{version} is on standby", message, None, [each.email for each in people])


def return_house_bots() -> None:
    """Nobody can activate a house bot, and its forfeits were most likely the machine's fault."""
    benched = Version.objects.playable().filter(bot__owner__username=HOUSE).exclude(message="")
    for version in benched.select_related("bot__owner").order_by("-number"):
        with transaction.atomic():
            versions.lock_owner(version.bot.owner)
            is_away = not version.bot.versions.active().exists()
            if is_away and house.is_declared(version.bot) and benched.filter(pk=version.pk):
                versions.make_active(version)
