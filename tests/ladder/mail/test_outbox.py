from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.utils import timezone

from ladder.mail.models import Letter
from ladder.mail.tasks import send_letters
from tests.support import make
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
