"""What the editor's page asks of the site. The answers are JSON, and no public interface."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar
from uuid import UUID

import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec import Meta, Struct

from engine.registry import find_game
from engine.telling import listed
from ladder.accounts import may
from ladder.accounts.views import member
from ladder.assignments.uploads import hands_in_to, taken_by
from ladder.core.arrival import arrival_of
from ladder.core.errors import STATUSES, Refused
from ladder.core.queries import seat_in
from ladder.core.remembering import json_made_once
from ladder.editor import drafts, trials
from ladder.editor.code import Work
from ladder.editor.models import Trial
from ladder.matches.turns import own_log, turn_answer
from ladder.roster.models import Version
from ladder.viewer.data import replay_data

Count = Annotated[int, Meta(ge=0, lt=2**31)]
View = Callable[..., HttpResponse]


class Sent(Struct):
    user: int
    """Who opened the page. Somebody else may have signed in since, in another tab."""
    work: Work


class Save(Sent):
    tab: UUID
    edits: Count
    draft: Count | None
    revision: Count


class Run(Sent):
    kind: Trial.Kind
    opponent: int | None = None
    seed: str = ""
    match: UUID | Count | None = None
    """For a question: a trial, or one of the site's matches with the user's `seat` in it."""
    seat: Count = 0
    step: Count = 0


class Submit(Sent):
    hand_ins: list[int]
    """The assignments for which the user has been told that this is a hand-in."""


Body = TypeVar("Body", bound=Sent)


def call(view: View) -> View:
    @login_required
    @wraps(view)
    def answer(request: HttpRequest, **parts: Any) -> HttpResponse:
        try:
            return view(request, **parts)
        except Refused as refusal:
            return JsonResponse({"refusal": refusal.message}, status=STATUSES[refusal.code])

    return answer


@require_POST
@call
def save(request: HttpRequest) -> HttpResponse:
    sent = _body(request, Save)
    draft = drafts.save(
        user=member(request),
        work=sent.work,
        tab=sent.tab,
        edits=sent.edits,
        draft=sent.draft,
        revision=sent.revision,
    )
    saved = {"draft": draft.pk, "revision": draft.revision, "url": draft.get_absolute_url()}
    return JsonResponse(saved)


@require_POST
@call
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    drafts.drafts_of(member(request)).filter(pk=pk).delete()
    return JsonResponse({})


@require_POST
@call
def submit(request: HttpRequest) -> HttpResponse:
    user, sent = member(request), _body(request, Submit)
    hand_ins = hands_in_to(user, sent.work.game, drafts.check(user, sent.work))
    if any(each.pk not in sent.hand_ins for each in hand_ins):
        names = listed([each.name for each in hand_ins])
        question = f"This is also a hand-in for {names}, so staff can read it. Submit it?"
        return JsonResponse({"question": question, "handIns": [each.pk for each in hand_ins]})
    arrived = arrival_of(request)
    receipt = drafts.submit(user=user, work=sent.work, arrived=arrived)
    words = [receipt.news or f"Submitted as {receipt.version}."]
    words += [
        each.what_comes_of(receipt.version, arrived) for each in taken_by(user, sent.work.game)
    ]
    return JsonResponse(
        {
            "words": " ".join(words),
            "page": receipt.version.get_absolute_url(),
            "check": reverse("editor:check", args=[receipt.version.pk]),
        }
    )


@call
def check(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(Version, pk=pk, bot__owner__in=may.owners_for(request.user))
    return JsonResponse({"status": version.status, "error": version.message})


@require_POST
@call
def run(request: HttpRequest) -> HttpResponse:
    user, sent = member(request), _body(request, Run)
    if sent.kind == Trial.Kind.MATCH:
        made = trials.start_match(user=user, work=sent.work, opponent=sent.opponent, seed=sent.seed)
    elif sent.kind == Trial.Kind.SERIES:
        made = trials.start_series(user=user, work=sent.work)
    else:
        if isinstance(sent.match, int):
            log, seat = own_log(user, sent.match, sent.seat), sent.seat
        else:
            played = _played(request, sent.match)
            log, seat = played.log, played.seat
        made = trials.start_question(user=user, work=sent.work, log=log, seat=seat, step=sent.step)
    return JsonResponse({"id": made.pk, "url": made.get_absolute_url()})


@call
def trial(request: HttpRequest, pk: UUID) -> HttpResponse:
    found = _own(request, pk)
    result = trials.result_of(found)
    if not found.finished:
        words = result.words or ("Playing…" if found.lease else "Waiting for its turn…")
        return JsonResponse({"finished": False, "words": words})
    return JsonResponse(
        {
            "finished": True,
            "words": result.words,
            "error": result.error,
            "place": result.place,
            "notices": result.notices,
            "printed": "" if result.log else "".join(text for _, text in result.prints),
            "seed": result.log.get("seed"),
        }
    )


@require_POST
@call
def stop(request: HttpRequest, pk: UUID) -> HttpResponse:
    Trial.objects.unfinished().filter(user=member(request), pk=pk).delete()
    return JsonResponse({})


@call
def replay(request: HttpRequest, pk: UUID) -> HttpResponse:
    result = _played(request, pk)
    reports = {result.seat: {"prints": result.prints, "error": ""}}
    seat = seat_in(request, len(result.log["players"]))
    return json_made_once(request, replay_data, result.log, reports, seat=seat)


@call
def log(request: HttpRequest, pk: UUID) -> HttpResponse:
    return JsonResponse(_played(request, pk).log)


@call
def turn(request: HttpRequest, pk: UUID) -> HttpResponse:
    result = _played(request, pk)
    return turn_answer(request, result.log, [result.seat])


def _body(request: HttpRequest, shape: type[Body]) -> Body:
    try:
        sent = msgspec.json.decode(request.body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refused(f"The request is malformed: {error}.") from error
    if sent.user != request.user.pk:
        raise Refused("Somebody else is signed in now.", code="unauthenticated")
    return sent


def _own(request: HttpRequest, pk: UUID | None) -> Trial:
    if found := Trial.objects.defer("terms").filter(user=member(request), pk=pk).first():  # type: ignore[misc]
        return found
    raise Refused("A later run of yours has taken the place of this one.", code="gone")


def _played(request: HttpRequest, pk: UUID | None) -> trials.Result:
    found = _own(request, pk)
    result = trials.result_of(found)
    if not result.log or not find_game(found.game, found.rules):
        raise Refused("This run has no replay. Press Run for a new one.", code="not_found")
    return result
