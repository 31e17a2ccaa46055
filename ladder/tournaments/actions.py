"""The pages and buttons that change a tournament."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Value
from django.db.models.functions import Concat
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.telling import counted
from ladder.accounts.views import member
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.queries import id_in, paginate
from ladder.roster.models import Version
from ladder.tournaments import entries, services
from ladder.tournaments.forms import TermsForm, VersionForm
from ladder.tournaments.models import Entry, Tournament

LONGEST_SEARCH = 100


def button(act: Callable[..., str]) -> Callable[..., HttpResponse]:
    """A view that acts, then shows the tournament with the news or the reason for a refusal."""

    @login_required
    @require_POST
    @wraps(act)
    def view(request: HttpRequest, pk: int, **ids: int) -> HttpResponse:
        tournament = get_object_or_404(Tournament, pk=pk)
        try:
            messages.success(request, act(request, tournament, **ids))
        except Refused as refusal:
            if refusal.code == "forbidden":
                raise
            messages.error(request, refusal.message)
        return redirect(tournament)

    return view


@login_required
@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    services.check_may_create(member(request))
    return _terms(
        request, None, lambda terms: services.find_or_create(organiser=member(request), **terms)
    )


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = _own_open_tournament(request, pk)

    def save(terms: dict[str, Any]) -> Tournament:
        services.amend(user=member(request), tournament=tournament, **terms)
        return tournament

    return _terms(request, tournament, save)


@login_required
@require_safe
def candidates(request: HttpRequest, pk: int) -> HttpResponse:
    """Where an organiser picks from all the versions that could be entered."""
    tournament = _own_open_tournament(request, pk)
    search = request.GET.get("search", "").strip()[:LONGEST_SEARCH]
    label = Concat("bot__owner__username", Value("/"), "bot__name")
    versions = entries.candidates(tournament).alias(label=label).filter(label__icontains=search)
    context = {"tournament": tournament, "search": search, "page": paginate(request, versions)}
    return render(request, "tournaments/candidates.html", context)


@button
def enter(request: HttpRequest, tournament: Tournament) -> str:
    entry = entries.enter(user=member(request), tournament=tournament, version=_version(request))
    return f"{entry.version} is entered."


@button
def enter_active_bots(request: HttpRequest, tournament: Tournament) -> str:
    house = "house" in request.POST
    added = entries.enter_active_bots(user=member(request), tournament=tournament, house=house)
    left_out = tournament.withdrawn.exclude(pk__in=tournament.entries.values("version__bot"))
    count = left_out.count()
    note = f" {count} that {pluralize(count, 'was,were')} withdrawn stayed out." if count else ""
    if not added:
        none = f"There is no active {tournament.game_title} bot left to enter"
        raise Refused(f"{none}, within the limit for each user.{note}")
    return f"Entered {counted(added, 'bot')}.{note}"


@button
def change(request: HttpRequest, tournament: Tournament, entry: int) -> str:
    version = _version(request)
    found = _entry(tournament, entry)
    before = found.version
    entries.change(user=member(request), entry=found, version=version)
    if version == before:
        return f"{version} was already entered, so nothing changed."
    return f"{version} is entered instead of {before}."


@button
def withdraw(request: HttpRequest, tournament: Tournament, entry: int) -> str:
    found = _entry(tournament, entry)
    entries.withdraw(user=member(request), entry=found, shown=id_in(request, "shown"))
    return f"{found.version} is withdrawn."


@button
def start(request: HttpRequest, tournament: Tournament) -> str:
    services.start(user=member(request), tournament=tournament)
    return "It has started, and runs by itself from here."


@button
def cancel(request: HttpRequest, tournament: Tournament) -> str:
    services.cancel(user=member(request), tournament=tournament)
    return "The tournament is cancelled."


@button
def retry(request: HttpRequest, tournament: Tournament) -> str:
    matches = services.retry(user=member(request), tournament=tournament) * tournament.seats
    if not matches:
        return "No match was held."
    return f"Queued {counted(matches, 'match', 'matches')} again."


def _terms(
    request: HttpRequest,
    tournament: Tournament | None,
    save: Callable[[dict[str, Any]], Tournament],
) -> HttpResponse:
    form = TermsForm(
        request.POST if request.method == "POST" else None,
        initial=model_to_dict(tournament) if tournament else None,
    )
    if form.is_valid():
        try:
            return redirect(save(form.terms()))
        except Refused as refusal:
            show_refusal(form, refusal)
    return render(request, "tournaments/terms.html", {"form": form, "tournament": tournament})


def _own_open_tournament(request: HttpRequest, pk: int) -> Tournament:
    tournament = get_object_or_404(Tournament, pk=pk)
    tournament.check_run_by(member(request))
    tournament.check_open()
    return tournament


def _entry(tournament: Tournament, pk: int) -> Entry:
    if entry := tournament.entries.filter(pk=pk).first():
        return entry
    raise Refused("That entry has already been withdrawn.", code="conflict")


def _version(request: HttpRequest) -> Version:
    form = VersionForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a version from the list.")
    return cast(Version, form.cleaned_data["version"])
