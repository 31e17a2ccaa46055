"""What the script of a table's page calls. Each answer is the seat's state; none is public API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from ladder.core.errors import Refused
from ladder.tables import services, sight
from ladder.tables.forms import ActionsForm, KnownForm
from ladder.tables.models import Table
from ladder.tables.visitors import visitor_of

MOST_ACTIONS = 50


@require_GET
@never_cache
def state(request: HttpRequest, pk: str) -> HttpResponse:
    """Answers at once, and cheaply while nothing has changed: no request waits in a thread."""
    known = _cleaned(KnownForm(request.GET))
    if Table.objects.filter(pk=pk, revision=known["revision"]).exists():
        return HttpResponse(status=204)
    return JsonResponse(_state(request, pk, start=known["start"]))


def changes_table(change: Callable[[HttpRequest, Table], None]) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(change)
    def view(request: HttpRequest, pk: str) -> HttpResponse:
        start, refusal = _cleaned(KnownForm(request.GET))["start"], ""
        try:
            change(request, get_object_or_404(Table.objects.with_seats(), pk=pk))
        except Refused as refused:
            # A conflict means that the page was behind, and the answer itself mends that.
            refusal = "" if refused.code == "conflict" else refused.message
        return JsonResponse(_state(request, pk, start=start) | {"refusal": refusal})

    return view


@changes_table
def act(request: HttpRequest, table: Table) -> None:
    step = _cleaned(ActionsForm(request.POST))["step"]
    actions = request.POST.getlist("action")[:MOST_ACTIONS]
    services.act(table, visitor_of(request), step=step, actions=actions)


@changes_table
def hold(request: HttpRequest, table: Table) -> None:
    services.hold_back(table, visitor_of(request))


@changes_table
def resign(request: HttpRequest, table: Table) -> None:
    services.resign(table, visitor_of(request))


def _state(request: HttpRequest, pk: str, *, start: int) -> sight.Json:
    table = get_object_or_404(Table.objects.with_seats(), pk=pk)
    seat = table.seat_of(visitor_of(request))
    if seat is None:
        raise Http404
    return sight.page_state(table, seat, start=start)


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
