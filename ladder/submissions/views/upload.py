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
from ladder.submissions.runtime import RUNTIME


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if not offered_names():
        raise Refused("This site has no games yet, so it takes no uploads.", code="unavailable")
    is_sent = request.method == "POST"
    form = UploadForm(request.POST, request.FILES) if is_sent else _new_form(request)
    if form.is_valid():
        try:
            return redirect(_add_version(request, form))
        except Refused as refusal:
            show_refusal(form, refusal)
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


def _new_form(request: HttpRequest) -> UploadForm:
    return UploadForm(initial={name: request.GET.get(name) for name in ("game", "name", "owner")})


def _add_version(request: HttpRequest, form: UploadForm) -> Bot | Version:
    """Returns what to show next."""
    file = form.cleaned_data["file"]
    receipt = services.upload(
        owner=owner_named(member(request), form.cleaned_data["owner"]),
        game=form.cleaned_data["game"],
        name=form.cleaned_data["name"],
        filename=file.name,
        data=file.read(),
        standby=form.cleaned_data["standby"],
        arrived=arrival_of(request),
    )
    if receipt.new:
        return receipt.version.bot
    messages.info(request, receipt.news)
    return receipt.version
