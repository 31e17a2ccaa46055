from django.db.models import Case, Prefetch, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ladder.accounts.models import User
from ladder.core.queries import id_in, paginate
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Status
from ladder.ratings import leaderboard as ratings
from ladder.roster.models import Bot, Version
from ladder.site import summaries
from ladder.submissions import checks

VERSIONS_SHOWN = 5
RIVALS_SHOWN = 8
MATCHES_SHOWN = 10


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    bot = _bot(pk)
    mine = bot.owner_id == request.user.pk
    shown = _shown(request, bot)
    newest = list(_versions(bot)[: VERSIONS_SHOWN + 1])
    checking = newest[0].status == Version.Status.CHECKING
    row = next((row for row in ratings.leaderboard(bot.game) if row.version_id == shown.pk), None)
    rivals = ratings.rivals(shown.pk)
    context = {
        "bot": bot,
        "mine": mine,
        "shown": shown,
        "newest": newest[0],
        "with_messages": [each for each in dict.fromkeys([newest[0], shown]) if each.message],
        "progress": checks.progress(newest[0]) if mine and checking else "",
        "refresh": 1 if checking else 2 if row and row.provisional else 15 if row else None,
        "rank": row and row.rank,
        "history": summaries.rating_history(bot, shown),
        "record": summaries.record(shown),
        "versions": newest[:VERSIONS_SHOWN],
        "more_versions": len(newest) > VERSIONS_SHOWN,
        "rivals": sorted(rivals[:RIVALS_SHOWN], key=lambda rival: rival.score),
        "more_rivals": len(rivals) > RIVALS_SHOWN,
        "matches": MatchFilter(bot=pk, status=Status.FINISHED).page(size=MATCHES_SHOWN).matches,
    }
    return render(request, "site/bot/overview.html", context)


def versions(request: HttpRequest, pk: int) -> HttpResponse:
    bot = _bot(pk)
    mine = bot.owner_id == request.user.pk
    context = {"bot": bot, "mine": mine, "page": paginate(request, _versions(bot))}
    return render(request, "site/bot/versions.html", context)


def rivals(request: HttpRequest, pk: int) -> HttpResponse:
    bot = _bot(pk)
    shown = _shown(request, bot)
    context = {"bot": bot, "shown": shown, "page": paginate(request, ratings.rivals(shown.pk))}
    return render(request, "site/bot/rivals.html", context)


def of_user(request: HttpRequest, username: str) -> HttpResponse:
    owner = get_object_or_404(User, username=username)
    present = Version.objects.filter(status__in=[Version.Status.ACTIVE, Version.Status.CHECKING])
    bots = owner.bots.order_by("game", "name").prefetch_related(
        Prefetch("versions", present.select_related("rating").order_by("status"), to_attr="now")
    )
    return render(request, "site/user.html", {"owner": owner, "page": paginate(request, bots)})


def _bot(pk: int) -> Bot:
    return get_object_or_404(Bot.objects.select_related("owner"), pk=pk)


def _versions(bot: Bot) -> QuerySet[Version]:
    return bot.versions.select_related("rating").order_by("-number")


def _shown(request: HttpRequest, bot: Bot) -> Version:
    """The version whose figures are shown: the one asked for, the active one, or the newest."""
    if number := id_in(request, "v"):
        return get_object_or_404(_versions(bot), number=number)
    active_first = Case(
        *(When(status=status, then=n) for n, status in enumerate(Version.PASSED)),
        default=len(Version.PASSED),
    )
    if version := _versions(bot).order_by(active_first, "-number").first():
        return version
    raise Http404
