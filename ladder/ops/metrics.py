"""Prometheus metrics. They come from the database, so any web process tells of the whole site."""

from collections.abc import Iterator

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from engine.outcome import FORFEITS
from ladder.mail.models import Letter
from ladder.matches import counters
from ladder.matches.models import Counter, Heartbeat, Kind, Pair, Status


class LadderCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queue()
        yield from _totals()
        yield from _fleet()


def _queue() -> Iterator[Metric]:
    depth = GaugeMetricFamily("escalera_queue_pairs", "Pairs waiting.", labels=["kind"])
    wait = GaugeMetricFamily(
        "escalera_queue_wait_seconds", "How long the oldest pair has waited.", labels=["kind"]
    )
    rows = Pair.with_secret.queued().values_list("kind").annotate(Count("id"), Min("created"))
    now = timezone.now()
    waiting = {kind: (pairs, (now - oldest).total_seconds()) for kind, pairs, oldest in rows}
    for kind in Kind.values:
        pairs, seconds = waiting.get(kind, (0, 0))
        depth.add_metric([kind], pairs)
        wait.add_metric([kind], seconds)
    yield from (depth, wait)
    yield GaugeMetricFamily(
        "escalera_running_pairs", "Pairs in play.", Pair.with_secret.running().count()
    )
    yield GaugeMetricFamily(
        "escalera_failed_pairs",
        "Pairs that we could not play, and that staff can retry.",
        Pair.with_secret.filter(status=Status.FAILED).count(),
    )
    yield GaugeMetricFamily(
        "escalera_held_letters",
        "Mail that could not be sent yet.",
        Letter.objects.held_up().count(),
    )


def _totals() -> Iterator[Metric]:
    totals = dict(Counter.objects.values_list("name", "value"))
    yield CounterMetricFamily(
        "escalera_matches", "Matches finished.", totals.get(counters.MATCHES, 0)
    )
    yield CounterMetricFamily(
        "escalera_retries", "Attempts at a pair that we spoiled.", totals.get(counters.RETRIES, 0)
    )
    forfeits = CounterMetricFamily("escalera_forfeits", "Matches forfeited.", labels=["reason"])
    for reason in FORFEITS:
        forfeits.add_metric([reason], totals.get(counters.forfeits(reason), 0))
    yield forfeits


def _fleet() -> Iterator[Metric]:
    alive = list(Heartbeat.objects.alive())
    for role in Heartbeat.Role.values:
        seen = sum(beat.role == role for beat in alive)
        yield GaugeMetricFamily(f"escalera_{role}s", "Seen in the last 30 seconds.", seen)
    yield GaugeMetricFamily(
        "escalera_worker_slots", "Pairs that can play at once.", sum(beat.slots for beat in alive)
    )
