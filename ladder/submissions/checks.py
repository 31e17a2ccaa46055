"""The check: an upload must play once in each seat, against `random`, without a forfeit."""

import shlex

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from bots.arena import Played
from bots.places import in_own_name
from engine import load_game
from engine.log import step_of_forfeit
from engine.outcome import seating
from engine.registry import find_game
from ladder.accounts.models import User
from ladder.core.game_files import how_to_get
from ladder.matches import queue
from ladder.matches.models import Kind, Pair, PairQuerySet, Status
from ladder.matches.results import PlayedPair
from ladder.roster import versions
from ladder.roster.house import house_version
from ladder.roster.models import Version

NEVER_MADE = "The check could not be played, through no fault of this bot. Upload it again."
GAME_FAILED_IN_CHECK = (
    "The game's own code failed during the check, through no fault of this bot. Staff can see why."
    " Upload it again once they have mended the game."
)
OUR_FAULTS = (NEVER_MADE, GAME_FAILED_IN_CHECK)
PRINTS_SHOWN = 2000


def begin(version: Version, *, activate_on_pass: bool) -> None:
    version.status, version.message = Version.Status.CHECKING, ""
    version.activate_on_pass = activate_on_pass
    version.save()
    game = load_game(version.bot.game)
    new_pair = queue.NewPair([version] + [house_version(game.name, "random")] * (game.seats - 1))
    queue.enqueue(Kind.CHECK, [new_pair], flow=f"user {version.bot.owner.side_id}")


def progress(version: Version) -> str:
    """Where a version's check has got to, in words for its owner."""
    pair = Pair.objects.open().filter(checked=version).first()
    if pair is None or pair.status == Status.RUNNING:
        if pair and len(pair.version_ids) == 1:
            return "Playing a match in the sandbox."
        return "Playing a match in each seat, against random, in the sandbox."
    place = pair.queue_position
    earlier = Q(queue_position__lt=place) | Q(queue_position=place, pk__lt=pair.pk)
    ahead = Pair.with_secret.queued().filter(earlier, priority=pair.priority).count()
    return f"Waiting for a worker, with {ahead} ahead." if ahead else "Waiting for a worker."


def conclude(check: PlayedPair) -> None:
    """Pass or reject the version, as its check finishes and while its owner is locked."""
    pair, seats = check.pair, range(len(check.legs))
    version = Version.with_unlisted.select_related("bot").get(pk=pair.version_ids[0])
    own_seats = [seating(seats, leg).index(0) for leg in seats]  # it is first in the lineup
    failures = [
        _explain(pair, played, seat=seat, entry=version.entry)
        for played, seat in zip(check.legs, own_seats, strict=True)
        if played.reports[seat].error
    ]
    version.status = Version.Status.REJECTED if failures else Version.Status.STANDBY
    version.message = failures[0] if failures else ""
    version.seconds = check.seconds[0]
    version.save(update_fields=["status", "message", "seconds"])
    if version.activate_on_pass and version.playable:
        versions.make_active(version)


def give_up_on_lost_checks() -> None:
    """Tell the owners of versions whose check failed on our side, or was cancelled."""
    pending = Pair.with_secret.open().filter(checked=OuterRef("pk"))
    lost = Version.with_unlisted.filter(~Exists(pending), status=Version.Status.CHECKING)
    for version in lost.select_related("bot__owner"):
        with transaction.atomic():
            versions.lock_owner(version.bot.owner)
            last = Pair.with_secret.filter(checked=version).order_by("pk").last()
            message = GAME_FAILED_IN_CHECK if last and last.game_failed else NEVER_MADE
            lost.filter(pk=version.pk).update(status=Version.Status.REJECTED, message=message)


def asked_for_by(owner: User) -> PairQuerySet:
    return Pair.objects.filter(checked__bot__owner=owner)


def _explain(pair: Pair, played: Played, *, seat: int, entry: str) -> str:
    report = played.reports[seat]
    bots = ["YOUR_BOT" if each == seat else "random" for each in range(len(played.reports))]
    options = ["--seed", pair.seed, "--clock", str(pair.limits.clock)]
    game = find_game(pair.game, pair.rules)
    added = how_to_get(game) if game else None
    argument = added.argument if added else pair.game
    command = shlex.join(["escalera", "play", argument, *bots, *options])
    needs = "the game from its rules page and " if added else ""
    printed = "".join(text for _, text in report.prints).rstrip()[-PRINTS_SHOWN:]
    where = f"a match against random, in seat {seat}" if len(bots) > 1 else "a match"
    parts = [
        in_own_name(report.error.rstrip(), entry),
        f"The last that it printed:\n{printed}" if printed else "",
        f"This happened at step {step_of_forfeit(played.log, seat)} of {where}."
        f" To repeat it, with {needs}the path of your bot:\n    {command}",
    ]
    return "\n\n".join(filter(None, parts))
