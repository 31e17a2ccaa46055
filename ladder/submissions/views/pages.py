"""What anyone can read about a bot, and the list of a user's bots."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from engine.registry import load_game, offered_names
from ladder.accounts import may
from ladder.accounts.models import User
from ladder.analysis.habits import findings_on
from ladder.core.api.throttling import caller_of
from ladder.core.queries import id_in, paginate
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Status
from ladder.ratings import leaderboard as ratings
from ladder.ratings.models import Ladder
from ladder.ratings.templatetags.ratings import rated_matches_url
from ladder.roster.models import Bot, Version
from ladder.submissions import checks, summaries

VERSIONS_SHOWN = 5
RIVALS_SHOWN = 8
MATCHES_SHOWN = 10


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    head = _head(request, pk)
    bot, shown = head["bot"], head["shown"]
    newest = list(_versions(bot)[: VERSIONS_SHOWN + 1])
    upload = shown if head["keep_version"] else newest[0]
    checking = upload.status == Version.Status.CHECKING
    rank, on_ladder = ratings.rank_of(shown), shown.status == Version.Status.ACTIVE
    rivals = ratings.rivals(shown, most=RIVALS_SHOWN + 1)
    subject = {"version": shown.pk} if head["keep_version"] else {"bot": bot.pk}
    context = {
        **head,
        "upload": upload,
        "with_messages": [each for each in dict.fromkeys([upload, shown]) if each.message],
        "active": shown if on_ladder else bot.versions.active().first(),
        "progress": checks.progress(upload) if head["mine"] and checking else "",
        "refresh": 1 if checking else 15 if rank else 2 if on_ladder else None,
        "rank": rank,
        "history": summaries.rating_history(bot, shown),
        "record": summaries.record(shown),
        "versions": newest[:VERSIONS_SHOWN],
        "more_versions": len(newest) > VERSIONS_SHOWN,
        "rivals": sorted(rivals[:RIVALS_SHOWN], key=lambda rival: rival.score),
        "more_rivals": len(rivals) > RIVALS_SHOWN,
        "matches": MatchFilter(status=Status.FINISHED, **subject).page(size=MATCHES_SHOWN).matches,
    }
    return render(request, "submissions/bot/overview.html", context)


def versions(request: HttpRequest, pk: int) -> HttpResponse:
    head = _head(request, pk)
    rows = paginate(request, _versions(head["bot"]))
    return render(request, "submissions/bot/versions.html", {**head, "page": rows})


def rivals(request: HttpRequest, pk: int) -> HttpResponse:
    head = _head(request, pk)
    rows = paginate(request, ratings.rivals(head["shown"]))
    return render(request, "submissions/bot/rivals.html", {**head, "page": rows, "rivals": rows})


def analysis(request: HttpRequest, pk: int) -> HttpResponse:
    head = _head(request, pk)
    if not head["has_analyst"]:
        raise Http404
    findings = findings_on(head["shown"], asker=caller_of(request), before=id_in(request, "before"))
    return render(request, "submissions/bot/analysis.html", {**head, "findings": findings})


def of_user(request: HttpRequest, username: str) -> HttpResponse:
    owner = get_object_or_404(User, username__iexact=username)
    present = Version.objects.filter(status__in=[Version.Status.ACTIVE, Version.Status.CHECKING])
    bots = owner.bots.order_by("game", "name").prefetch_related(
        Prefetch("versions", present.select_related("rating").order_by("status"), to_attr="now")
    )
    context = {"owner": owner, "page": paginate(request, bots), "offered": offered_names()}
    return render(request, "submissions/user.html", context)


def _head(request: HttpRequest, pk: int) -> dict[str, Any]:
    """What bot/head.html needs. A version that was asked for stays through every link."""
    ladder = Ladder.objects.filter(game=OuterRef("game"))
    bots = Bot.objects.select_related("owner").annotate(
        rated_without_luck=Exists(ladder.filter(uses_luck=True)),
        ladder_is_paused=Exists(ladder.filter(paused=True)),
    )
    bot = get_object_or_404(bots, pk=pk)
    asked = id_in(request, "v")
    shown = get_object_or_404(_versions(bot), number=asked) if asked else _usual_version(bot)
    matches, offered = reverse("matches:list"), bot.game in offered_names()
    return {
        "bot": bot,
        "by_score": ratings.is_by_score(bot.game),
        "mine": may.act_for(request.user, bot.owner_id),
        "shown": shown,
        "offered": offered,
        "rules": load_game(bot.game).rules if offered else None,
        "has_rivals": not offered or load_game(bot.game).seats > 1,
        "has_analyst": offered and load_game(bot.game).value_model is not None,
        "keep_version": f"?v={asked}" if asked else "",
        "all_matches": f"{matches}?version={shown.pk}" if asked else f"{matches}?bot={bot.pk}",
        "rated_matches": rated_matches_url(shown.pk, bot.game),
    }


def _versions(bot: Bot) -> QuerySet[Version]:
    return bot.versions.select_related("rating").order_by("-number")


def _usual_version(bot: Bot) -> Version:
    """The active one, else the newest on standby, else the newest."""
    passed = _versions(bot).filter(status__in=Version.PASSED)
    active_first = passed.order_by("status", "-number")
    if version := active_first.first() or _versions(bot).first():
        return version
    raise Http404
