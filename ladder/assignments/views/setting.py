"""The pages on which staff set assignments and upload their opponents."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from engine import Game, load_game
from engine.registry import offered_names
from ladder.accounts.views import member
from ladder.assignments import opponents, scoring, terms
from ladder.assignments.forms import ChangeForm, TermsForm, UnlistedForm
from ladder.assignments.models import Assignment
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.queries import id_in
from ladder.core.validation import check_offered
from ladder.roster.models import Version

SEEDS_TO_COMPARE = (10, 25, 100, 400, 1600)
REUSED = ["name", "instructions", "pairs"]


@login_required
def new(request: HttpRequest) -> HttpResponse:
    """With `?like=`, it starts as a copy of another. Its seeds are its own."""
    terms.check_may_set(request.user)
    like = get_object_or_404(Assignment, pk=pk) if (pk := id_in(request, "like")) else None
    game = _game(like.game if like else request.GET.get("game", next(iter(offered_names()), "")))
    form = TermsForm(
        request.POST or None,
        game=game,
        known=like.all_opponents() if like else [],
        initial=model_to_dict(like, REUSED) if like else {},
    )
    if form.is_valid():
        try:
            assignment = terms.create(user=member(request), game=game.name, **form.terms())
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, f"“{assignment}” is open.")
            return redirect("assignments:table", assignment.pk)
    return render(request, "assignments/new.html", {**_form_context(form, game), "like": like})


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    terms.check_may_set(request.user)
    assignment = get_object_or_404(Assignment, pk=pk)
    game, initial = _game(assignment.game), model_to_dict(assignment, [*REUSED, "deadline"])
    known, last = assignment.all_opponents(), terms.last_change(assignment)
    initial["seen"] = last and last.pk
    form = ChangeForm(request.POST or None, game=game, known=known, initial=initial)
    if form.is_valid():
        try:
            terms.change(user=member(request), assignment=assignment, **form.terms())
        except Refused as refusal:
            show_refusal(form, refusal)
            assignment.refresh_from_db()
        else:
            messages.success(request, "Saved.")
            return redirect("assignments:table", pk)
    context = {**_form_context(form, game), "assignment": assignment}
    return render(request, "assignments/edit.html", context)


@login_required
@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    terms.close_now(user=member(request), assignment=get_object_or_404(Assignment, pk=pk))
    return redirect("assignments:table", pk)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment, pk=pk)
    terms.delete(user=member(request), assignment=assignment)
    messages.success(request, f"“{assignment}” is deleted.")
    return redirect("assignments:index")


@login_required
def unlisted(request: HttpRequest) -> HttpResponse:
    terms.check_may_set(request.user)
    initial = {"game": request.GET.get("game")}
    form = UnlistedForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        file = form.cleaned_data.pop("file")
        try:
            opponents.upload_unlisted(
                user=member(request), filename=file.name, data=file.read(), **form.cleaned_data
            )
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            return redirect("assignments:unlisted")
    versions = Version.with_unlisted.filter(unlisted=True).select_related("bot__owner")
    context = {
        "form": form,
        "versions": versions.order_by("-pk"),
        "checking": versions.filter(status=Version.Status.CHECKING).exists(),
    }
    return render(request, "assignments/unlisted.html", context)


def _game(name: str) -> Game:
    check_offered(name)
    return load_game(name)


def _form_context(form: TermsForm, game: Game) -> dict[str, object]:
    spread = opponents.spread_in(game.name)
    margins = {seeds: scoring.margin_with(seeds, spread or 1) for seeds in SEEDS_TO_COMPARE}
    return {"form": form, "game": game, "margins": margins, "spread": spread}
