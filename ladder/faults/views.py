import re
from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from engine.game import NAME_PATTERN
from engine.registry import game_problems
from engine.telling import counted
from ladder.accounts.staff_views import staff_only
from ladder.core.errors import Refused
from ladder.faults import services
from ladder.faults.models import Fault
from ladder.roster.models import Version


@login_required
@staff_only
@require_safe
def faults(request: HttpRequest) -> HttpResponse:
    pairs = Counter(services.failed_pairs().values_list("game", flat=True))
    resting = Version.objects.filter(pk__in=services.sitting_out()).select_related("bot__owner")
    found = Fault.objects.all()
    games = [
        {
            "name": name,
            "faults": [fault for fault in found if fault.game == name],
            "pairs": pairs[name],
            "sitting_out": [version for version in resting if version.bot.game == name],
        }
        for name in sorted({fault.game for fault in found} | services.games_to_play_again())
    ]
    return render(request, "faults/list.html", {"faulty": games, "problems": game_problems()})


@login_required
@staff_only
@require_POST
def play_again(request: HttpRequest) -> HttpResponse:
    game = request.POST.get("game", "")
    if not re.fullmatch(NAME_PATTERN, game):
        raise Refused("That is no game's name.")
    pairs = services.play_again(game)
    messages.success(request, f"The faults are cleared, and {counted(pairs, 'pair')} queued again.")
    return redirect("faults:list")
