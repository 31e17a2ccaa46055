"""The pages: the list of connected bots, with the staff's switch, and each bot."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from engine.registry import find_game, offered_names
from ladder.accounts import may
from ladder.accounts.views import member
from ladder.connected import services, sight
from ladder.connected.models import are_welcome
from ladder.core.errors import Refused
from ladder.core.queries import paginate
from ladder.roster.models import ConnectedBot, Version

MATCHES_A_PAGE = 20


class ChallengeForm(forms.Form):
    version = forms.ModelChoiceField(Version.objects.all())
    matches = forms.IntegerField(min_value=1, max_value=services.MOST_IN_A_SERIES)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    bots = ConnectedBot.objects.enabled().filter(game__in=offered_names()).select_related("owner")
    context = {
        "page": paginate(request, bots.order_by(F("seen").desc(nulls_last=True), "-pk")),
        "welcome": are_welcome(),
        "may_choose": may.administer(request.user),
        "is_fixed": settings.CONNECTED is not None,
    }
    return render(request, "connected/index.html", context)


@login_required
@require_POST
def welcome(request: HttpRequest) -> HttpResponse:
    if not may.administer(request.user):
        raise Refused("Only staff decide whether the site takes connected bots.", code="forbidden")
    services.set_welcome(given=request.POST.get("given") == "yes")
    return redirect("connected:index")


@require_safe
def bot(request: HttpRequest, pk: int) -> HttpResponse:
    found = _bot(pk)
    game, page = find_game(found.game), paginate(request, sight.ended(found), MATCHES_A_PAGE)
    own = Version.objects.playable().filter(
        bot__owner__in=may.owners_for(request.user), bot__game=found.game
    )
    context = {
        "bot": found,
        "game": game,
        "rating": sight.rating(found),
        "can_be_played": game and game.seats > 1 and found.is_online and are_welcome(),
        "own": own.select_related("bot__owner").order_by("status", "-pk"),
        "most_matches": services.MOST_IN_A_SERIES,
        "challenges": sight.challenges(found),
        "page": page,
        "results": [sight.result(table, found) for table in page],
    }
    return render(request, "connected/bot.html", context)


@login_required
@require_POST
def play(request: HttpRequest, pk: int) -> HttpResponse:
    found = _bot(pk)
    try:
        return redirect(services.open_table(member(request), found))
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(found)


@login_required
@require_POST
def challenge(request: HttpRequest, pk: int) -> HttpResponse:
    found, form = _bot(pk), ChallengeForm(request.POST)
    try:
        if not form.is_valid():
            most = services.MOST_IN_A_SERIES
            raise Refused(f"Choose one of your bots, and from 1 to {most} matches.")
        services.challenge(member(request), found, **form.cleaned_data)
    except Refused as refusal:
        messages.error(request, refusal.message)
    return redirect(found)


def _bot(pk: int) -> ConnectedBot:
    return get_object_or_404(ConnectedBot.objects.select_related("owner"), pk=pk)
