from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bots.house import starter_source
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
from ladder.submissions.runtime import RUNTIME


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if not offered_names():
        raise Refused("This site has no games yet, so it takes no uploads.", code="unavailable")
    form = _sent_form(request) if request.method == "POST" else _new_form(request)
    if form.is_valid():
        try:
            return redirect(_add_version(request, form))
        except Refused as refusal:
            show_refusal(form, refusal)
    own = Bot.objects.filter(owner__in=may.owners_for(request.user))
    context = {
        "form": form,
        "starters": {game: starter_source(game) for game in offered_names()},
        "outside_games": [game for game in offered_games() if game.origin.files],
        "own_names": own.order_by("name").values_list("name").distinct(),
        "runtime": RUNTIME,
        "match": settings.MATCH_LIMITS,
        "upload": settings.UPLOAD_LIMITS,
        "sandbox_problem": Heartbeat.objects.sandbox_problem(),
    }
    return render(request, "submissions/upload.html", context)


def _new_form(request: HttpRequest) -> UploadForm:
    """A new bot begins as the starter. A new version begins blank, so none is sent by a slip."""
    asked, name = request.GET.get("game", ""), request.GET.get("name", "")
    game = asked if asked in offered_names() else offered_names()[0]
    code = "" if name else starter_source(game)
    owner = request.GET.get("owner")
    return UploadForm(initial={"game": game, "name": name, "code": code, "owner": owner})


def _sent_form(request: HttpRequest) -> UploadForm:
    data = request.POST.copy()
    if request.FILES:
        # A browser forgets a refused file, and a second try must not send the starter instead.
        data["code"] = ""
    return UploadForm(data, request.FILES)


def _add_version(request: HttpRequest, form: UploadForm) -> Bot | Version:
    """Returns what to show next."""
    filename, data = form.content()
    receipt = services.upload(
        owner=owner_named(member(request), form.cleaned_data["owner"]),
        game=form.cleaned_data["game"],
        name=form.cleaned_data["name"],
        filename=filename,
        data=data,
        standby=form.cleaned_data["standby"],
        arrived=arrival_of(request),
    )
    if receipt.new:
        return receipt.version.bot
    messages.info(request, receipt.news)
    return receipt.version
