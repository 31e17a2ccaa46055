import pytest

from ladder.matches import queue
from ladder.matches.models import Match, Pair, Status
from tests.support import make

pytestmark = pytest.mark.django_db


def act(client, model, action, rows):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows], "confirmed": 1}
    assert client.post(f"/admin/{model}/", chosen, follow=True).status_code == 200


def test_staff_retry_and_cancel_matches_without_seeing_a_seed(admin_client):
    (pair,) = make.pairs(make.version(), make.version())
    queue.move(Pair.objects.all(), Status.FAILED, last_fault="The fork server died.")
    match = pair.matches.first()
    page = admin_client.get(f"/admin/matches/match/{match.pk}/change/").text
    assert "The fork server died." in page
    assert pair.seed not in page

    for action, status in [("retry", Status.QUEUED), ("cancel", Status.CANCELLED)]:
        act(admin_client, "matches/match", action, [match])
        assert [each.status for each in Match.objects.all()] == [status, status]


def test_staff_disable_and_enable_a_bot(admin_client):
    version = make.version()
    for action, playable in [("disable", False), ("enable", True)]:
        act(admin_client, "roster/bot", action, [version.bot])
        version.refresh_from_db()
        version.bot.refresh_from_db()
        assert (version.status, version.playable) == ("standby", playable)


@pytest.mark.parametrize("model", ["matches/match", "roster/bot", "roster/version"])
def test_any_search_is_answered(admin_client, model):
    make.pairs(make.version(), make.version())
    for words in ("1", "bot", "9" * 30):
        assert admin_client.get(f"/admin/{model}/", {"q": words}).status_code == 200
