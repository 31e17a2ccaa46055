from statistics import fmean
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from engine.registry import offered_names
from ladder.accounts import may
from ladder.accounts.views import member
from ladder.challenges import services
from ladder.challenges.forms import VERSIONS, ChallengeForm
from ladder.challenges.models import Challenge
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.queries import id_in, paginate
from ladder.matches.listing import MatchFilter, Result
from ladder.matches.models import Status
from ladder.ratings.charts import Scale
from ladder.ratings.maths.elo import Estimate
from ladder.ratings.maths.sequential import GAIN, Difference, Evidence
from ladder.roster.models import Version

CHALLENGES_A_PAGE = 20
MATCHES_SHOWN = 10


def challenges(request: HttpRequest) -> HttpResponse:
    found = Challenge.objects.with_score().order_by("-id")
    only_mine = "mine" in request.GET and request.user.is_authenticated
    if only_mine:
        found = found.filter(challenger=member(request))
    page = paginate(request, found, CHALLENGES_A_PAGE)
    context = {
        "page": page,
        "only_mine": only_mine,
        "live": any(each.status == Challenge.Status.RUNNING for each in page),
    }
    return render(request, "challenges/list.html", context)


def challenge(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Challenge.objects.with_score().select_related("challenger"), pk=pk)
    is_own = may.act_for(request.user, found.challenger_id)
    played = MatchFilter(series=found.series_id, status=Status.FINISHED)
    figures = _by_score(found) if found.by_score else _by_place(found)
    context = {
        "challenge": found,
        "series": found.series,
        "running": found.status == Challenge.Status.RUNNING,
        "may_cancel": may.cancel_challenge(request.user, found.challenger_id),
        **(_offer(found, figures["lead"]) if is_own else {}),
        **figures,
        "matches": played.page(size=MATCHES_SHOWN).matches,
    }
    return render(request, "challenges/detail.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    user = member(request)
    sides = {side: id_in(request, side) for side in ("version", "opponent")}
    linked = list(VERSIONS.filter(pk__in=[pk for pk in sides.values() if pk]))
    game = _game_to_offer(request, linked)
    data = request.POST if request.method == "POST" else None
    form = ChallengeForm(data, user=user, game=game, initial=sides)
    if form.is_valid():
        try:
            return redirect(services.find_or_start(challenger=user, **form.cleaned_data))
        except Refused as refusal:
            show_refusal(form, refusal)
    unavailable = filter(None, (services.why_unavailable(each, to=user) for each in linked))
    context = {"form": form, "game": game, "unavailable": unavailable}
    return render(request, "challenges/new.html", context)


@require_POST
@login_required
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Challenge, pk=pk)
    if services.cancel(user=member(request), challenge=found):
        messages.success(request, "The challenge is cancelled. The matches that it played stay.")
    else:
        messages.info(request, "This challenge was already cancelled, so nothing changed.")
    return redirect(found)


def _by_place(challenge: Challenge) -> dict[str, Any]:
    series, evidence = challenge.series, Evidence.of(challenge.results())
    lead = evidence.estimate() if evidence.pairs else None
    return {
        "record": [
            ("Won", series.wins, Result.WIN),
            ("Drawn", series.draws, Result.DRAW),
            ("Lost", series.losses, Result.LOSS),
        ],
        "evidence": evidence,
        "repeats": challenge.repeated_matches(evidence),
        "lead": lead,
        "scale": lead and Scale.over([0, lead.low, lead.high]),
        "gain": GAIN,
    }


def _by_score(challenge: Challenge) -> dict[str, Any]:
    scores = list(challenge.scores())
    return {
        "means": [fmean(side) for side in zip(*scores, strict=True)],
        "lead": scores and Difference.of(own - other for own, other in scores).estimate(),
    }


def _offer(challenge: Challenge, lead: Estimate | None) -> dict[str, object]:
    """To activate the challenger's version that proved better, if it could go on the ladder."""
    if challenge.verdict == Challenge.Verdict.STRONGER:
        better, worse = challenge.version, challenge.opponent
    elif challenge.verdict == Challenge.Verdict.NOT_STRONGER and lead and lead.high < 0:
        better, worse = challenge.opponent, challenge.version
    else:
        return {}
    bot = challenge.version.bot
    if better.bot != bot or not better.playable or bot.game not in offered_names():
        return {}
    if (active := bot.versions.active().first()) == better:
        return {}
    return {"to_activate": better, "to_replace": active, "is_a_gain": active in (None, worse)}


def _game_to_offer(request: HttpRequest, linked: list[Version]) -> str:
    """That of a version in the address, else the one asked for, else that of the latest bot."""
    if not (games := offered_names()):
        raise Refused("This site has no game to play just now.", code="conflict")
    own = member(request).bots.order_by("-id").values_list("game", flat=True)
    wishes = [*(version.bot.game for version in linked), request.GET.get("game", ""), *own]
    return next((game for game in wishes if game in games), games[0])
