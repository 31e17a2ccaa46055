import platform
from importlib.metadata import version

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engine.registry import offered_games, offered_names
from ladder.accounts import may
from ladder.accounts.services import owner_named
from ladder.accounts.views import member
from ladder.core.arrival import arrival_of
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.matches.models import Heartbeat
from ladder.roster.models import Bot, Version
from ladder.submissions import services
from ladder.submissions.forms import UploadForm

# What bots get on this site.
RUNTIME = {"python": platform.python_version(), "numpy": version("numpy")}


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if not offered_names():
        raise Refused("This site has no games yet, so it takes no uploads.", code="unavailable")
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
    else:
        form = UploadForm(initial={key: request.GET.get(key) for key in ("game", "name", "owner")})
    if form.is_valid():
        sent = form.cleaned_data
        file = sent.pop("file")
        try:
            receipt = services.upload(
                owner=owner_named(member(request), sent.pop("owner")),
                filename=file.name,
                data=file.read(),
                arrived=arrival_of(request),
                **sent,
            )
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            if receipt.new:
                return redirect(receipt.version.bot)
            messages.info(request, receipt.news)
            return redirect(receipt.version)
    context = {
        "form": form,
        "outside_games": [game for game in offered_games() if game.origin.files],
        "own_bots": _own_bots(request),
        "runtime": RUNTIME,
        "match": settings.MATCH_LIMITS,
        "upload": settings.UPLOAD_LIMITS,
        "sandbox_problem": Heartbeat.objects.sandbox_problem(),
    }
    return render(request, "submissions/upload.html", context)


def _own_bots(request: HttpRequest) -> list[object]:
    """For upload.js, which suggests their names and says what an upload would replace."""
    active = Version.objects.active().filter(bot=OuterRef("pk")).values("number")
    own = Bot.objects.filter(owner__in=may.owners_for(request.user)).order_by("name")
    return [*own.values("game", "name", by=F("owner__username"), active=Subquery(active))]
