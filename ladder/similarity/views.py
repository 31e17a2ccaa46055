"""The pages on which those who mark look at similar hand-ins."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ladder.assignments.views.marking import assignment_to_mark
from ladder.core.errors import Refused
from ladder.core.queries import paginate
from ladder.similarity import services
from ladder.similarity.method import LEAST_SHARE
from ladder.similarity.sources import MOST_CHARACTERS, Sources


@login_required
@require_safe
def pairs(request: HttpRequest, pk: int) -> HttpResponse:
    sources = Sources(assignment_to_mark(request, pk))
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
def pair(request: HttpRequest, pk: int, first: int, second: int) -> HttpResponse:
    from ladder.similarity import comparing  # which loads numpy and scipy

    sources = Sources(assignment_to_mark(request, pk))
    comparison = services.comparison_of(sources)
    for lead in services.leads(sources, comparison):
        if (lead.first.version.pk, lead.second.version.pk) == (first, second):
            passages = comparing.passages(sources, comparison.common, lead.first, lead.second)
            context = {"assignment": sources.assignment, "lead": lead, "passages": passages}
            return render(request, "similarity/pair.html", context)
    message = "This pair is not listed. One of them may have handed in something else since."
    raise Refused(message, code="not_found")
