"""How each member is getting on in one game, as a page and as CSV, for staff."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.models import A_PERSON, HOUSE, User
from ladder.classes.services import check_reader
from ladder.core import spreadsheet
from ladder.core.errors import Refused
from ladder.core.queries import paginate
from ladder.ratings.leaderboard import figure_names, is_by_score
from ladder.ratings.models import Rating
from ladder.roster.models import Bot, Version

MEMBERS_A_PAGE = 200


@dataclass
class Progress:
    user: User
    best: Version | None = None
    latest: Version | None = None

    @property
    def rating(self) -> Rating | None:
        return _rating(self.best) if self.best else None

    @property
    def last_upload(self) -> datetime | None:
        return self.latest.created if self.latest else None

    @property
    def state(self) -> str:
        if not self.user.is_active:
            return "account disabled"
        if self.best:
            return "on the ladder" if self.best.status == Version.Status.ACTIVE else "on standby"
        if self.latest is None:
            return "no upload"
        if self.latest.bot.disabled:
            return "bot disabled"
        if self.latest.status == Version.Status.CHECKING:
            return "being checked"
        return "keeps forfeiting" if self.latest.playable else "rejected"


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    check_reader(request.user)
    game = request.GET.get("game") or _busiest_game()
    if game is None or game not in offered_names():
        raise Refused("This site does not offer that game.")
    everyone = members(game)
    students = [each for each in everyone if each.user.is_active and not may.mark(each.user)]
    context = {
        "game": game,
        "by_score": is_by_score(game),
        "page": paginate(request, everyone, MEMBERS_A_PAGE),
        "students": len(students),
        "without_bot": [each.user for each in students if not each.best],
    }
    return render(request, "site/class.html", context)


@login_required
@require_safe
def download(request: HttpRequest, game: str) -> HttpResponse:
    check_reader(request.user)
    last_upload = f"last_upload ({timezone.get_current_timezone_name()})"
    figures = figure_names(by_score=is_by_score(game))
    rows = [
        {
            "member": member.user.username,
            "staff": member.user.is_staff,
            "working_bot": member.best is not None,
            "state": member.state,
            "bot": member.best and str(member.best.bot),
            "version": member.best and member.best.number,
            **{figure: getattr(member.rating, figure, None) for figure in figures},
            last_upload: member.last_upload,
        }
        for member in members(game)
    ]
    columns = ("member", "staff", "working_bot", "state", "bot", "version", *figures, last_upload)
    return spreadsheet.download(f"class-{game}.csv", columns, rows)


def members(game: str) -> list[Progress]:
    """Everyone, by name, with their team's bots too.

    A working bot has a playable version that was not sent to standby for its forfeits.
    """
    found = [Progress(user) for user in User.objects.filter(A_PERSON).order_by(Lower("username"))]
    acting_for = defaultdict(list)
    for member in found:
        for owner_id in may.owners_for(member.user):
            acting_for[owner_id].append(member)
    versions = Version.objects.filter(bot__game=game).select_related("bot__owner", "rating")
    working = set(versions.playable().filter(message="").values_list("pk", flat=True))
    for version in versions.defer("message").order_by("pk").iterator():
        works = version.pk in working
        for member in acting_for[version.bot.owner_id]:
            member.latest = version
            if works and (not member.best or _merit(version) >= _merit(member.best)):
                member.best = version
    return found


def _busiest_game() -> str | None:
    """The game in which the most members have a bot."""
    bots = Bot.objects.exclude(owner__username=HOUSE).values_list("game")
    owners = dict(bots.annotate(Count("owner", distinct=True)))
    return max(offered_names(), key=lambda game: owners.get(game, 0), default=None)


def _rating(version: Version) -> Rating | None:
    rating: Rating | None = getattr(version, "rating", None)
    return rating if rating and rating.matches else None


def _merit(version: Version) -> tuple[bool, float]:
    """What is on the ladder counts before what is on standby."""
    rating = _rating(version)
    return version.status == Version.Status.ACTIVE, rating.merit if rating else -math.inf
