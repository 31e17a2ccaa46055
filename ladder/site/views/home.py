from importlib.metadata import version

from django.conf import settings
from django.db.models import Count, Exists, Min, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine.registry import load_game, offered_games
from ladder.core.highlighting import highlight
from ladder.matches import counters
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Heartbeat, Match, Seat, Status
from ladder.matches.queue import under_our_rules
from ladder.ratings.leaderboard import strongest
from ladder.roster.models import Version
from ladder.submissions.views.upload import RUNTIME

BOARDS = 4
LEADERS = 5
LATEST = 6
TO_FEATURE_FROM = 100
SMALLEST_BOT = "import random\n\ndef act(turn):\n    return random.choice(turn.actions)\n"


def home(request: HttpRequest) -> HttpResponse:
    offered = offered_games()
    active = Version.objects.active().filter(bot__game__in=[game.name for game in offered])
    bots_of = dict(active.values_list("bot__game").annotate(Count("pk")))
    busiest = sorted(offered, key=lambda game: -bots_of.get(game.name, 0))[:BOARDS]
    featured = _featured()
    context = {
        "smallest_bot": highlight(SMALLEST_BOT, "python"),
        "boards": [(game, strongest(game.name, LEADERS)) for game in offered if game in busiest],
        "active_bots": sum(bots_of.values()),
        "all_have_dice_and_secrets": all(g.has_chance and g.has_secrets for g in offered),
        "played": counters.read(counters.MATCHES),
        "matches": MatchFilter(status=Status.FINISHED).page(size=LATEST).matches,
        "featured": featured,
        "featured_game": featured and load_game(featured.game, featured.pair.rules),
        "sandbox_problem": Heartbeat.objects.sandbox_problem(),
    }
    return render(request, "site/home.html", context)


def _featured() -> Match | None:
    """Of the latest matches that were played out, the one between the strongest bots."""
    latest = Match.objects.last_finished_first()[:TO_FEATURE_FROM]
    return (
        Match.objects.filter(pk__in=latest.values("pk"), stored_log__isnull=False)
        .filter(under_our_rules("pair__"))
        .select_related("pair")
        .exclude(Exists(Seat.objects.filter(match=OuterRef("pk")).exclude(forfeit="")))
        .annotate(weaker=Min("seats__version__rating__elo", default=0))
        .order_by("-weaker", "-id")
        .first()
    )


def games(request: HttpRequest) -> HttpResponse:
    return render(request, "site/games.html")


def about(request: HttpRequest) -> HttpResponse:
    context = {
        "runtime": RUNTIME,
        "release": version("escalera"),
        "match": settings.MATCH_LIMITS,
        "upload": settings.UPLOAD_LIMITS,
        "uploads_a_day": settings.QUOTA_UPLOADS_A_DAY,
        "active_bots": settings.QUOTA_ACTIVE_BOTS,
        "open_challenges": settings.QUOTA_OPEN_CHALLENGES,
        "challenge_pairs": settings.QUOTA_CHALLENGE_PAIRS,
        "tables_each": settings.TABLES_EACH,
        "output_days": settings.KEEP_OUTPUT_DAYS,
        "log_days": settings.KEEP_LADDER_LOG_DAYS,
    }
    return render(request, "site/about.html", context)
