from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from ladder.analysis import services
from ladder.analysis.models import Review
from tests.support import make


def test_a_bots_page_asks_again_an_hour_after_the_analyst_failed(db, client, work):
    version = make.version(source=make.FORFEITS)
    make.pairs(version, make.version())
    work()
    url = reverse("bot-analysis", args=[version.bot_id])
    client.get(url)
    Review.objects.update(status=Review.Status.FAILED)
    assert "Try again in an hour" in client.get(url).text
    Review.objects.update(created=timezone.now() - timedelta(minutes=61))
    assert "2 matches to go" in client.get(url).text
    assert services.any_asked_for()
