"""Who can be an opponent, what each is worth, and the staff's unlisted bots."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import stdev

from django.db import transaction
from django.db.models import Max, Q

from engine.registry import find_game
from ladder.accounts import may
from ladder.accounts.models import HOUSE, User
from ladder.assignments import scoring
from ladder.assignments.models import Opponent
from ladder.assignments.scoring import Scale
from ladder.core.errors import Refused
from ladder.core.validation import check_offered, clean_name
from ladder.matches.models import Kind, Match, Seat
from ladder.roster import versions
from ladder.roster.house import house_version
from ladder.roster.models import NAME_LENGTH, Bot, Version
from ladder.submissions import checks, reading

MATCHES_FOR_A_SPREAD = 500


def scales(game_name: str, opponents: Sequence[Opponent]) -> list[Scale]:
    """For all of an assignment's opponents, with the usual figure wherever staff gave none."""
    game = find_game(game_name)
    lowest, highest = (game.worst_score, None) if game and game.ranked_by == "score" else (0, 1)
    return [
        Scale(
            scoring.USUAL_TOTAL / len(opponents) if each.points is None else each.points,
            (lowest or 0) if each.zero_at is None else each.zero_at,
            highest if each.full_at is None else each.full_at,
        )
        for each in opponents
    ]


def on_offer(game: str, *, also: Sequence[str]) -> list[Version]:
    """The newest and the active version of each bot of the house and the staff.

    `also` has the ids that a form showed, which newer versions may have replaced since.
    """
    ours = Version.with_unlisted.playable().filter(
        Q(bot__owner__username=HOUSE) | Q(bot__owner__is_staff=True), bot__game=game
    )
    newest = ours.values("bot").annotate(newest=Max("pk")).values("newest")
    shown = ours.filter(Q(pk__in=newest) | Q(pk__in=also) | Q(status=Version.Status.ACTIVE))
    return list(shown.select_related("bot__owner").order_by("-unlisted", "bot", "-number"))


def why_no_secret(opponent: Opponent) -> str:
    """Why students could tune their bots to a hidden opponent anyway, if they could."""
    version = opponent.version
    if not (opponent.hidden and version):
        return ""
    if not version.unlisted:
        return f"{version} is on the site for anyone to see and play."
    if twin := Version.objects.filter(sha256=version.sha256, bot__game=version.bot.game).first():
        return f"{version} has the same code as {twin}, which anyone can see and play."
    shown = Opponent.with_hidden.filter(
        Q(hidden=False) | Q(assignment__released__isnull=False), version__sha256=version.sha256
    )
    if other := shown.exclude(assignment=opponent.assignment_id).first():
        return f"Students have seen {version} play in “{other.assignment}”."
    return ""


def spread_in(game_name: str) -> float | None:
    """How widely one seed's score may vary. By score, the ladder's latest matches tell."""
    game = find_game(game_name)
    if not (game and game.ranked_by == "score"):
        return scoring.WIDEST_SPREAD
    played = Match.objects.finished().filter(game=game_name, kind=Kind.LADDER).order_by("-id")
    latest = list(played.values_list("pk", flat=True)[:MATCHES_FOR_A_SPREAD])
    scores = defaultdict(list)
    seats = Seat.objects.filter(match__in=latest, counts=True, forfeit="")
    for version, score in seats.values_list("version", "score"):
        if score is not None:
            scores[version].append(score)
    return max((stdev(each) for each in scores.values() if len(each) > 4), default=None)


def upload_unlisted(*, user: User, game: str, name: str, filename: str, data: bytes) -> Version:
    """It belongs to the house, so that it outlasts the account of whoever sent it."""
    if not may.set_assignments(user):
        raise Refused("Only staff can upload an opponent.", code="forbidden")
    check_offered(game)
    name = clean_name(name, of="bot", longest=NAME_LENGTH)
    packed = reading.read(filename, data)
    house = house_version(game, "random").bot.owner
    with transaction.atomic():
        versions.lock_owner(house)
        fields = {"owner": house, "game": game, "unlisted": True}
        bots = Bot.with_unlisted
        bot = bots.filter(**fields).named(name) or bots.create(name=name, **fields)
        known = Version.with_unlisted.filter(bot=bot, sha256=packed.sha256).first()
        version = known or versions.add(
            bot, packed.sha256, packed.archive, entry=packed.shown_entry
        )
        if not known or known.status == Version.Status.REJECTED:
            checks.begin(version, activate_on_pass=False)
        return version
