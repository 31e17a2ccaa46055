from importlib.metadata import version

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine import GAMES, load_game
from ladder.core.highlighting import highlight
from ladder.matches import counters
from ladder.matches.listing import MatchFilter
from ladder.matches.models import Heartbeat, Status
from ladder.ratings.leaderboard import leaderboard
from ladder.site import summaries
from ladder.submissions.runtime import RUNTIME

LEADERS = 5
LATEST = 6
SMALLEST_BOT = "import random\n\ndef act(turn):\n    return random.choice(turn.actions)\n"


def home(request: HttpRequest) -> HttpResponse:
    boards = [(load_game(game), leaderboard(game)) for game in GAMES]
    context = {
        "smallest_bot": highlight(SMALLEST_BOT, "python"),
        "boards": [(game, rows[:LEADERS]) for game, rows in boards],
        "active_bots": sum(len(rows) for _, rows in boards),
        "played": counters.read(counters.MATCHES),
        "matches": MatchFilter(status=Status.FINISHED).page(size=LATEST).matches,
        "featured": summaries.featured(),
        "sandbox_problem": Heartbeat.objects.sandbox_problem(),
    }
    return render(request, "site/home.html", context)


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
        "output_days": settings.KEEP_OUTPUT_DAYS,
        "log_days": settings.KEEP_LADDER_LOG_DAYS,
    }
    return render(request, "site/about.html", context)
