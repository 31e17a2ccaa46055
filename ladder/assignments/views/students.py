"""An assignment as those who take it see it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from ladder.accounts import may
from ladder.accounts.views import member
from ladder.assignments import gradebook, handins, services
from ladder.assignments.forms import ChoiceForm
from ladder.assignments.handins import Work
from ladder.assignments.models import Assignment
from ladder.classes.models import Member
from ladder.core.arrival import arrival_of
from ladder.core.errors import Refused
from ladder.roster.models import Version

VERSIONS_OFFERED = 200


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    assignments = Assignment.objects.select_related("cohort")
    if not may.mark(request.user):
        taken = Member.objects.filter(user=member(request)).values("cohort")
        assignments = assignments.filter(Q(cohort__archived=None) | Q(cohort__in=taken))
    by_term = assignments.order_by(F("cohort__archived").desc(nulls_first=True), "deadline")
    return render(request, "assignments/index.html", {"assignments": by_term})


@login_required
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment, pk=pk)
    context: dict[str, object] = {
        "assignment": assignment,
        "opponents": assignment.opponents.exclude(version=None).order_by("pk"),
    }
    if owner := handins.owner_for(assignment, request.user):
        context |= _progress(assignment, handins.work_of(assignment, owner))
    if own := assignment.cohort.members.filter(user=member(request)).first():
        for row in gradebook.rows(assignment, request.user, only=own):
            context |= {"row": row, "marking": gradebook.marking(row, assignment)}
    return render(request, "assignments/detail.html", context)


@login_required
@require_POST
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    assignment, form = get_object_or_404(Assignment, pk=pk), ChoiceForm(request.POST)
    if not form.is_valid():
        raise Refused("There is no such version.")
    version, at = form.cleaned_data["version"], arrival_of(request)
    services.choose(user=member(request), assignment=assignment, version=version, at=at)
    messages.success(request, f"{version or 'Your latest upload that passes'} will be marked.")
    return redirect(assignment)


def _progress(assignment: Assignment, work: Work) -> dict[str, object]:
    practice = gradebook.practice(assignment, work.version) if work.version else []
    passed = Version.objects.playable().filter(bot__owner=work.owner, bot__game=assignment.game)
    playing = any(line.record.played + line.record.lost < line.seeds for line in practice)
    return {
        "work": work,
        "practice": practice,
        "choices": passed.select_related("bot__owner").order_by("-pk")[:VERSIONS_OFFERED],
        "is_live": not assignment.released and (playing or work.undecided),
    }
