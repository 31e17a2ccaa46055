"""The pages on which those who mark look at similar hand-ins."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ladder.assignments.models import Assignment
from ladder.assignments.services import check_may_mark
from ladder.core.errors import Refused
from ladder.core.queries import paginate
from ladder.similarity import services
from ladder.similarity.method import LEAST_SHARE
from ladder.similarity.sources import MOST_CHARACTERS, Sources


@login_required
@require_safe
@never_cache
def pairs(request: HttpRequest, pk: int) -> HttpResponse:
    sources = _sources(request, pk)
    comparison = services.comparison_of(sources)
    context = {
        "assignment": sources.assignment,
        "comparison": comparison,
        "page": paginate(request, services.leads(sources, comparison)),
        "hand_ins": len(sources.hand_ins),
        "others": len(sources.by_id) - len(sources.hand_ins),
        "unread": [each for each in sources.hand_ins if each.version.pk in comparison.unread],
        "least_share": LEAST_SHARE,
        "most_characters": MOST_CHARACTERS,
    }
    return render(request, "similarity/pairs.html", context)


@login_required
@require_safe
@never_cache
def pair(request: HttpRequest, pk: int, first: int, second: int) -> HttpResponse:
    from ladder.similarity import comparing  # which loads numpy and scipy

    sources = _sources(request, pk)
    comparison = services.comparison_of(sources)
    for lead in services.leads(sources, comparison):
        if (lead.first.version.pk, lead.second.version.pk) == (first, second):
            passages = comparing.passages(sources, comparison.common, lead.first, lead.second)
            context = {"assignment": sources.assignment, "lead": lead, "passages": passages}
            return render(request, "similarity/pair.html", context)
    message = "This pair is not listed. One of them may have handed in something else since."
    raise Refused(message, code="not_found")


def _sources(request: HttpRequest, pk: int) -> Sources:
    check_may_mark(request.user)
    return Sources(get_object_or_404(Assignment.objects.select_related("cohort"), pk=pk))
