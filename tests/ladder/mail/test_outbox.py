import ssl
from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.utils import timezone

from ladder.mail.models import Letter
from ladder.mail.tasks import send_letters
from tests.support import make, servers
from tests.support.mail import MailServer
from tests.support.processes import free_port


@pytest.fixture(autouse=True)
def port(db, settings):
    """Of the site's mail server, which is down until a test starts it."""
    settings.EMAIL_BACKEND = "ladder.mail.backend.Outbox"
    settings.SITE_URL, settings.MAIL_URL = "http://testserver", "smtp://127.0.0.1"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    return settings.EMAIL_PORT


@pytest.mark.parametrize("clock_step", [timedelta(minutes=1), timedelta(hours=-1)])
def test_with_mail_down_a_reset_tells_nothing_and_goes_later(client, port, clock_step):
    make.user(email="known@example.org")
    answers = [
        client.post("/accounts/password/reset/", {"email": f"{name}@example.org"})
        for name in ("known", "unknown")
    ]
    assert [(each.status_code, each.url) for each in answers] == [(302, answers[1].url)] * 2
    send_letters()
    assert not send_letters.is_due()
    Letter.objects.update(next_try=Letter.objects.get().next_try - clock_step)
    with MailServer(port) as server:
        send_letters()
        send_letters()
    [letter] = server.letters
    assert "/accounts/password/reset/key/" in letter
    assert not Letter.objects.exists()


def test_a_letter_that_can_never_go_holds_up_no_other(port, caplog):
    send_mail("Hello", "…", None, ["nobody@example.org", "somebody@example.org"])
    with MailServer(port) as server:
        send_letters()
    assert len(server.letters) == 1
    assert "is dropped" in caplog.text
    assert not Letter.objects.exists()


def test_a_letter_is_given_up_after_three_days():
    send_mail("Hello", "…", None, ["somebody@example.org"])
    Letter.objects.update(created=timezone.now() - timedelta(days=4))
    send_letters()
    assert not Letter.objects.exists()


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("certificate", "certificate verify failed"),
        ("no TLS", "smtp+plain://"),
        ("no relay", "code 550"),
        ("no address", "ESCALERA_MAIL_URL"),
    ],
)
def test_a_fault_of_the_set_up_loses_no_letter_and_health_says_so(
    client, settings, port, tmp_path, fault, problem
):
    tls = None
    if fault == "certificate":
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*servers.certificate(tmp_path))
    settings.EMAIL_USE_SSL, settings.EMAIL_USE_TLS = bool(tls), fault == "no TLS"
    settings.MAIL_URL *= fault != "no address"
    send_mail("Hello", "…", None, ["nobody@example.org"])
    with MailServer(port, refusal=b"550 5.7.1 Unable to relay\r\n", tls=tls):
        send_letters()
    assert problem in Letter.objects.get().problem
    assert client.get("/healthz").json()["mail"] is False

    settings.MAIL_URL, settings.EMAIL_USE_SSL, settings.EMAIL_USE_TLS = "smtp://", False, False
    Letter.objects.update(next_try=timezone.now() - timedelta(seconds=1))
    with MailServer(port, refusal=b"250 ok\r\n") as server:
        send_letters()
    assert len(server.letters) == 1
    assert client.get("/healthz").json()["mail"] is True
