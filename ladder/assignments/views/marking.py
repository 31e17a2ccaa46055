"""The pages on which staff and assistants follow an assignment, and mark it."""

from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from engine.registry import offered_names
from ladder.accounts.views import member
from ladder.assignments import exports, gradebook, handins, opponents, services
from ladder.assignments.forms import ExtensionForm, ReviewForm
from ladder.assignments.models import Assignment, Change
from ladder.assignments.results import Gauntlet
from ladder.core.errors import Refused
from ladder.core.forms import show_refusal
from ladder.core.queries import paginate
from ladder.roster.models import Version
from ladder.submissions.views.actions import code_listing

ROWS_A_PAGE = 100


@login_required
@require_safe
def table(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    rows = gradebook.rows(assignment, request.user)
    counts, against = Counter(row.state for row in rows), assignment.all_opponents()
    state, section = request.GET.get("state"), request.GET.get("section")
    shown = [
        row for row in rows if state in (None, row.state) and section in (None, row.member.section)
    ]
    forfeiting = Gauntlet.for_marks(assignment).results().filter(opponent_forfeits__gt=0)
    forfeited = set(forfeiting.values_list("opponent", flat=True).distinct())
    context = {
        "assignment": assignment,
        "page": paginate(request, shown, ROWS_A_PAGE),
        "everyone": len(rows),
        "counts": {each: counts[each] for each in gradebook.STATES if counts[each]},
        "sections": sorted({row.member.section for row in rows} - {""}),
        "settled": sum(row.hand_in.settled for row in rows),
        "taking": sum(row.work is not None for row in rows),
        "known": list(filter(None, map(opponents.why_no_secret, against))),
        "forfeited": [each for each in against if each.pk in forfeited],
        "obstacle": services.why_not_release(assignment, rows),
        "is_offered": assignment.game in offered_names(),
    }
    return render(request, "assignments/table.html", context)


@login_required
def one_member(request: HttpRequest, pk: int, member_id: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    listed = get_object_or_404(assignment.cohort.members, pk=member_id)
    [row] = gradebook.rows(assignment, request.user, only=listed)
    is_extension = "until" in request.POST  # the page has two forms
    review = ReviewForm(None if is_extension else request.POST or None, row)
    extension = ExtensionForm(
        request.POST if is_extension else None, initial={"until": row.work and row.work.extension}
    )
    form, user = extension if is_extension else review, member(request)
    if form.is_valid():
        sent = form.cleaned_data
        try:
            if is_extension:
                services.extend(user=user, assignment=assignment, member=listed, **sent)
            else:
                members = [listed]
                if sent.pop("whole_team", False) and row.work:
                    members = handins.members_for(assignment, row.work.owner)
                services.review(user=user, assignment=assignment, members=members, **sent)
        except Refused as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, "Saved.")
            return redirect("assignments:member", pk, member_id)
    about = Q(member=listed) | Q(owner=row.work.owner) if row.work else Q(member=listed)
    context = {
        "assignment": assignment,
        "row": row,
        "work": row.work,
        "practice": gradebook.practice(assignment, row.version) if row.version else [],
        "marking": gradebook.marking(row, assignment),
        "review": review,
        "extension": extension,
        "changes": _changes(assignment).filter(about),
    }
    return render(request, "assignments/member.html", context)


@login_required
@require_POST
def count_todays_owner(request: HttpRequest, pk: int, member_id: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    listed = get_object_or_404(assignment.cohort.members, pk=member_id)
    services.count_todays_owner(user=member(request), assignment=assignment, member=listed)
    return redirect("assignments:member", pk, member_id)


@login_required
@require_safe
def code(request: HttpRequest, pk: int, version_id: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    version = get_object_or_404(Version.objects.select_related("bot__owner"), pk=version_id)
    owner = version.bot.owner
    members = handins.members_for(assignment, owner)
    if not members or version not in handins.work_of(assignment, owner).readable:
        raise Http404
    context = {"assignment": assignment, "members": members, **code_listing(request, version)}
    return render(request, "assignments/code.html", context)


@login_required
@require_safe
def record(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    context = {"assignment": assignment, "page": paginate(request, _changes(assignment))}
    return render(request, "assignments/record.html", context)


@login_required
@require_safe
def marks_csv(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    return exports.marks_csv(assignment, gradebook.rows(assignment, request.user))


@login_required
@require_safe
def canvas_csv(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = assignment_to_mark(request, pk)
    return exports.canvas_csv(assignment, gradebook.rows(assignment, request.user))


@login_required
@require_POST
def mark_again(request: HttpRequest, pk: int) -> HttpResponse:
    assignment, afresh = assignment_to_mark(request, pk), "afresh" in request.POST
    services.mark_again(user=member(request), assignment=assignment, afresh=afresh)
    messages.success(request, "It is being marked again. Overrides and feedback stay.")
    return redirect("assignments:table", pk)


@login_required
@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    services.release(user=member(request), assignment=assignment_to_mark(request, pk))
    messages.success(request, "Each student can now see their own mark and matches.")
    return redirect("assignments:table", pk)


def assignment_to_mark(request: HttpRequest, pk: int) -> Assignment:
    services.check_may_mark(request.user)
    return get_object_or_404(Assignment.objects.select_related("cohort"), pk=pk)


def _changes(assignment: Assignment) -> QuerySet[Change]:
    changes = Change.objects.filter(assignment=assignment)
    return changes.select_related("by", "member", "owner").order_by("-pk")
