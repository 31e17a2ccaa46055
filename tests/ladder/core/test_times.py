"""Times are typed and shown in the reader's zone."""

from datetime import UTC, datetime

import pytest

from ladder.tournaments.models import Tournament
from tests.support import make

pytestmark = pytest.mark.django_db

CUP = {"name": "Cup", "game": "vanguard", "format": "swiss", "pairs": 1, "entries_per_user": 1}


def schedule(client, zone, starts_at):
    client.force_login(make.user(is_staff=True))
    client.cookies["zone"] = zone
    return client.post("/tournaments/new/", CUP | {"starts_at": starts_at}, follow=True).text


@pytest.mark.parametrize(
    ("zone", "month", "hour_in_utc", "shown"),
    [
        ("America/Los_Angeles", 1, 17, "15 Jan 2099, 09:00 PST"),
        ("America/Los_Angeles", 7, 16, "15 Jul 2099, 09:00 PDT"),
        ("America/Sao_Paulo", 7, 12, "15 Jul 2099, 09:00 UTC-03"),
        ("../../etc/passwd", 7, 9, "15 Jul 2099, 09:00 UTC"),
    ],
)
def test_a_start_is_read_and_shown_in_the_readers_zone(client, zone, month, hour_in_utc, shown):
    assert f">{shown}<" in schedule(client, zone, f"2099-{month:02}-15T09:00")
    cup = Tournament.objects.get()
    assert cup.starts_at == datetime(2099, month, 15, hour_in_utc, tzinfo=UTC)
    assert f'value="2099-{month:02}-15T09:00"' in client.get(f"/tournaments/{cup.pk}/edit/").text
    in_the_api = client.get(f"/api/v1/tournaments/{cup.pk}/").json()["starts_at"]
    assert in_the_api == f"2099-{month:02}-15T{hour_in_utc:02}:00:00Z"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2099-03-08T02:30", "The clocks change then in America/Los Angeles"),
        ("2099-11-01T01:30", "The clocks change then in America/Los Angeles"),
        ("9999-12-31T23:59", "too far away"),
        ("tomorrow", "such as 2027-03-01 09:30"),
    ],
)
def test_a_time_that_is_no_single_moment_is_refused(client, typed, cause):
    assert cause in schedule(client, "America/Los_Angeles", typed)
    assert not Tournament.objects.exists()


def test_the_admin_names_the_zone_that_it_shows(client):
    client.force_login(make.user(is_staff=True))
    client.cookies["zone"] = "Europe/Madrid"
    assert "Times are in Europe/Madrid" in client.get("/admin/accounts/invitation/add/").text
