"""What follows for tables when a guest signs in, a bot or a user is disabled, or a user leaves."""

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from ladder.accounts.models import User
from ladder.accounts.signals import user_deleted, user_disabled
from ladder.roster.models import Bot
from ladder.roster.signals import bot_disabled
from ladder.tables.models import Seat, Table
from ladder.tables.services import close
from ladder.tables.visitors import GUEST, Visitor


@receiver(user_logged_in)
def keep_guest_seats(request: HttpRequest, user: User, **_: object) -> None:
    """Except where the user has the other seat: nobody may see both sides."""
    if guest := request.session.pop(GUEST, ""):
        seats = Seat.objects.of(Visitor(guest=guest))
        seats.exclude(table__in=Table.objects.of(Visitor(user))).update(
            user=user, guest="", address=""
        )


@receiver(bot_disabled)
def close_tables_of_bot(bot: Bot, **_: object) -> None:
    its_tables = Table.objects.filter(seats__version__bot=bot)
    close(its_tables, because="The table closed, as its bot has left the site.")


@receiver(user_disabled)
def close_tables_of_user(user: User, **_: object) -> None:
    close(
        Table.objects.of(Visitor(user)), because="The table closed, as a player has left the site."
    )


@receiver(user_deleted)
def erase_tables(user: User, **_: object) -> None:
    """A match against a friend stays for the friend, without the name."""
    close_tables_of_user(user)
    Table.objects.of(Visitor(user)).filter(seats__version__isnull=False).delete()
