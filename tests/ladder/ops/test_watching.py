from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from bots.sandbox.availability import Confinement
from ladder.matches import leases
from ladder.matches.models import Heartbeat, Match, Pair
from ladder.work import heartbeats
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

CONFINED = Confinement(kind="landlock", layers=[], problem="")


def test_health_tells_which_parts_have_gone_silent(client, settings):
    settings.PRIVATE = True
    heartbeats.worker_beat(2, CONFINED)
    heartbeats.scheduler_beat()
    assert client.get("/healthz").json()["status"] == "ok"
    Heartbeat.objects.filter(role="worker").update(seen=timezone.now() - timedelta(minutes=1))
    health = client.get("/healthz").json()
    assert health == {"status": "degraded", "database": True, "workers": False, "scheduler": True}


def test_metrics_are_closed_but_to_staff_and_the_token(client, admin_client, settings):
    def status(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert status("") == 403
    assert admin_client.get("/metrics").status_code == 200
    settings.METRICS_TOKEN = "secret"
    assert (status("wrong"), status("secret")) == (403, 200)


def test_metrics_count_the_queue_matches_forfeits_retries_and_workers(admin_client, work):
    sides = make.version(), make.version(source=make.FORFEITS)
    make.pairs(*sides)
    leases.report_fault(one_pair.claim(), "The fork server died.")
    work()
    make.pairs(*sides, 3)
    Pair.objects.update(created=timezone.now() - timedelta(hours=1))
    heartbeats.worker_beat(4, CONFINED)

    families = text_string_to_metric_families(admin_client.get("/metrics").text)
    seen = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert seen.pop(("escalera_queue_wait_seconds", "ladder")) >= 3600
    assert {key: value for key, value in seen.items() if value} == {
        ("escalera_queue_pairs", "ladder"): 3,
        ("escalera_matches_total",): 2,
        ("escalera_forfeits_total", "illegal"): 2,
        ("escalera_retries_total",): 1,
        ("escalera_workers",): 1,
        ("escalera_worker_slots",): 4,
    }


def test_the_service_log_names_matches_and_never_a_seed(
    work, caplog, django_capture_on_commit_callbacks
):
    caplog.set_level("INFO", logger="ladder")
    (pair,) = make.pairs(make.version(), make.version())
    leases.report_fault(one_pair.claim(), "The fork server died.")
    with django_capture_on_commit_callbacks(execute=True):
        work()
    first, second = Match.objects.order_by("id")
    assert f"matches=[{first.pk}, {second.pk}]" in caplog.text
    assert f"match={second.pk} " in caplog.text
    assert pair.seed not in caplog.text
