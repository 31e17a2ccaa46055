"""Rows for tests, made through the real services wherever those are quick."""

from itertools import count

from bots.bundle import Bundle
from ladder.accounts.models import User
from ladder.matches.models import Kind, Seat
from ladder.matches.queue import NewPair, enqueue
from ladder.roster import versions
from ladder.roster.models import Bot, Version
from tests.support.site import PASSWORD

RANDOM = "import random\ndef act(turn):\n    return random.choice(turn.actions)\n"
SLEEPS = "import time\ndef act(turn):\n    time.sleep(0.04)\n    return turn.actions[-1]\n"
FORFEITS = "def act(turn):\n    return None\n"

_numbers = count(1)


def user(username=None, **fields):
    return User.objects.create_user(
        username or f"user{next(_numbers)}", password=PASSWORD, **fields
    )


def version(owner=None, name=None, *, game="vanguard", source=RANDOM, status="active"):
    """A new version that has skipped its check. The same owner and name add to the same bot."""
    bot, _ = Bot.objects.get_or_create(
        owner=owner or user(), game=game, name=name or f"bot{next(_numbers)}"
    )
    bundle = Bundle({"bot.py": f"{source}# {next(_numbers)}\n".encode()})
    made = versions.add(bot, bundle.sha256, bundle.pack())
    made.seconds = 0.01
    made.status = Version.Status.STANDBY if status == "active" else Version.Status(status)
    made.save()
    if status == "active":
        versions.make_active(made)
    return made


def pairs(first, second, count=1):
    """Queued ladder pairs. The `work` fixture plays them."""
    return enqueue(Kind.LADDER, [NewPair([first, second])] * count)


def result(matches, *, winner):
    """End matches of two seats without playing them."""
    seats = Seat.objects.filter(match__in=matches)
    seats.update(place=1)
    if winner is not None:
        seats.exclude(number=winner).update(place=2)
    matches.update(status="finished", winner=winner)
