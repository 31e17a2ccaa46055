import pytest
from django.db import IntegrityError, OperationalError, connection
from django.test import Client

from tests.support import make

pytestmark = pytest.mark.django_db


def failing_with(error):
    def fail(*_):
        raise error

    return connection.execute_wrapper(fail)


def body_of(answer):
    return answer.getvalue().decode()


def test_an_unknown_address_gets_a_page_with_the_way_home(client):
    answer = client.get("/games/chess/")
    assert answer.status_code == 404
    assert "no such page" in answer.text
    assert "script-src 'self'" in answer["Content-Security-Policy"]


def test_an_unknown_host_is_told_which_setting_to_change(client):
    answer = client.get("/", HTTP_HOST="elsewhere.example.org")
    assert answer.status_code == 400
    assert "ESCALERA_HOSTS" in answer.text


def test_an_error_page_without_the_frame_keeps_the_readers_theme(client):
    answer = client.get("/", HTTP_HOST="elsewhere.example.org", HTTP_COOKIE="theme=dark")
    assert 'data-theme="dark"' in answer.text


def test_a_form_from_another_site_is_refused():
    client = Client(enforce_csrf_checks=True)
    client.force_login(make.user())
    answer = client.post("/accounts/tokens/")
    assert answer.status_code == 403
    assert "reload the page" in answer.text


def test_a_nul_in_a_cookie_is_refused(client):
    answer = client.get("/", HTTP_COOKIE=r'sessionid="a long key\000"')
    assert answer.status_code == 400


@pytest.mark.parametrize(
    ("url", "shape"), [("/upload/", "<h1>"), ("/api/v1/versions/", "too_large")]
)
def test_a_body_over_the_limit_is_refused_with_the_limit(client, settings, url, shape):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1000
    answer = client.post(url, b"x" * 1001, "application/octet-stream")
    text = body_of(answer)
    assert answer.status_code == 413
    assert "The limit is 10 MB" in text
    assert shape in text


@pytest.mark.parametrize(("url", "shape"), [("/", "<h1>"), ("/api/v1/matches/", '"unavailable"')])
def test_a_database_that_is_down_or_full_gives_a_503(url, shape):
    client = Client(raise_request_exception=False)
    client.force_login(make.user())
    with failing_with(OperationalError("database or disk is full")):
        answer = client.get(url)
    assert (answer.status_code, answer["Retry-After"]) == (503, "30")
    assert "disk is full" in answer.text
    assert shape in answer.text


@pytest.mark.parametrize("url", ["/accounts/login/", "/accounts/signup/", "/api/v1/tokens/"])
def test_a_full_disk_is_not_taken_for_too_many_attempts(url):
    def refuse_writes(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    make.user("author")
    name = "login" if "login" in url else "username"
    with connection.execute_wrapper(refuse_writes):
        answer = Client(raise_request_exception=False).post(
            url, {name: "author", "password": make.PASSWORD}
        )
    assert answer.status_code == 503
    assert "disk is full" in answer.text


def test_a_fault_of_ours_gives_a_page_that_keeps_its_details_to_the_log(caplog):
    with failing_with(IntegrityError("an inner detail")):
        answer = Client(raise_request_exception=False).get("/")
    assert answer.status_code == 500
    assert "on our side" in answer.text
    assert "an inner detail" not in answer.text
    assert "an inner detail" in caplog.text


@pytest.mark.parametrize("error", [IntegrityError(), OperationalError("database is locked")])
def test_a_request_that_fails_is_logged_without_the_key_in_its_address(caplog, error):
    key, client = "AnyFourteenABC", Client(raise_request_exception=False)
    links = ["/accounts/claim/{}/", "/accounts/password/reset/key/1-{}/", "/tables/{}/state/"]
    with failing_with(error):
        for link in [*links, "/matches/12/"]:
            assert client.get(link.format(key)).status_code >= 500
            assert link.format("…") in caplog.text
    assert key not in caplog.text


@pytest.mark.parametrize("value", ["%00", "9" * 30])
def test_the_admin_takes_a_nul_or_a_huge_number_calmly(client, value):
    client.force_login(make.user(is_staff=True))
    for model in ("accounts/user", "accounts/invitation", "roster/bot", "matches/match"):
        for tail in (f"{value}/change/", f"?q={value}", f"?id={value}", f"?p={value}"):
            assert client.get(f"/admin/{model}/{tail}").status_code < 500
