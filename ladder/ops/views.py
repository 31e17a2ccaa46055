"""/healthz and /metrics."""

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ladder.accounts import may
from ladder.assignments.models import Result
from ladder.mail.models import Letter
from ladder.matches import queue
from ladder.matches.models import SILENCE, Heartbeat, Match
from ladder.ops.metrics import LadderCollector


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 while the site can serve pages. Restarting it would not bring a worker back."""
    try:
        alive, stalled = list(Heartbeat.objects.alive()), _work_has_stalled()
        mail_waits = Letter.objects.held_up().exists()
        lacking = queue.rules_that_no_worker_has()
    except DatabaseError:
        return JsonResponse({"status": "down", "database": False}, status=503)
    parts = {
        "workers": any(beat.slots for beat in alive) and not stalled,
        "scheduler": any(beat.role == Heartbeat.Role.SCHEDULER for beat in alive),
    }
    if lacking:
        parts["rules"] = False
    if settings.MAIL_URL or mail_waits:
        parts["mail"] = not mail_waits
    # Where the site sends no mail, nobody is waiting for a letter.
    is_well = all(ok for part, ok in parts.items() if part != "mail" or settings.MAIL_URL)
    status = "ok" if is_well else "degraded"
    return JsonResponse({"status": status, "database": True, **parts})


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    offered = request.headers.get("Authorization", "")
    if not may.administer(request.user) and not (
        token and constant_time_compare(offered, f"Bearer {token}")
    ):
        return HttpResponse(
            "The metrics are for staff, or for the bearer of ESCALERA_METRICS_TOKEN.\n",
            status=403,
            content_type="text/plain",
        )
    return HttpResponse(generate_latest(LadderCollector()), content_type=CONTENT_TYPE_LATEST)


def _work_has_stalled() -> bool:
    """Whether pairs have waited for a while in which none was played, whatever workers say."""
    pairs, lately = queue.playable(), Now() - SILENCE
    latest = Match.objects.last_finished_first().values("pk")[:1]
    return (
        pairs.queued().filter(created__lt=lately).exists()
        and not pairs.running().filter(lease_expires__gt=Now()).exists()
        and not Match.objects.filter(pk__in=latest, finished__gt=lately).exists()
        and not Result.with_marking.filter(finished__gt=lately).exists()
    )
