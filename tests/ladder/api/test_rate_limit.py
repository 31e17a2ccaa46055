import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.core.api import throttling
from tests.ladder.api.calling import Caller, error, message


@pytest.fixture(autouse=True)
def clock(db, monkeypatch, settings):
    """15 seconds into a minute, on a site that allows three requests in one."""
    settings.API_REQUESTS_A_MINUTE = 3
    now = [6015]
    monkeypatch.setattr(throttling, "time", lambda: now[0])
    return now


def statuses(caller, count):
    return [caller.get("games/").status_code for _ in range(count)]


def test_past_the_limit_the_answer_says_how_long_to_wait(visitor, clock):
    assert statuses(visitor, 3) == [200] * 3
    answer = visitor.get("games/")
    assert error(answer) == (429, "throttled", None)
    assert "3 requests a minute" in message(answer)
    assert answer["Retry-After"] == "45"
    clock[0] += 45
    assert statuses(visitor, 1) == [200]


def test_users_behind_one_address_are_counted_apart_and_staff_not_at_all(visitor, owner, staff):
    assert statuses(visitor, 4) == statuses(owner, 4) == [200, 200, 200, 429]
    assert statuses(staff, 4) == [200] * 4


def test_zero_lifts_the_limit(visitor, settings):
    settings.API_REQUESTS_A_MINUTE = 0
    assert statuses(visitor, 4) == [200] * 4


@pytest.mark.parametrize(("proxies", "neighbour"), [(0, 429), (1, 200)])
def test_only_a_trusted_proxy_names_the_address(settings, proxies, neighbour):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies

    def through(addresses):
        return Caller(**{"X-Forwarded-For": addresses}).get("games/").status_code

    assert [through(f"10.0.0.{n}, 192.0.2.1") for n in range(4)] == [200, 200, 200, 429]
    assert through("192.0.2.2") == neighbour


def test_processes_share_the_count():
    processes = [throttling.Meter() for _ in range(4)]
    admitted = sum(each.admit("user 1", 1, 200) for _ in range(200) for each in processes)
    assert 200 <= admitted <= 200 + 3 * 200 // throttling.REPORTS


def test_ordinary_reading_asks_the_database_only_who_may_read(visitor, settings):
    settings.API_REQUESTS_A_MINUTE = 3000
    with CaptureQueriesContext(connection) as queries:
        assert statuses(visitor, 60) == [200] * 60
    assert [each for each in queries if 'FROM "accounts_access"' not in each["sql"]] == []
