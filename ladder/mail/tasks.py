import logging
import re
import smtplib
from datetime import timedelta

from django.conf import settings
from django.core import mail
from django.db.models.functions import Now
from django.utils import timezone

from ladder.core.tasks import UPKEEP, background_task
from ladder.mail.models import LONGEST_PAUSE, Letter

FIRST_PAUSE = timedelta(seconds=30)
GIVE_UP_AFTER = timedelta(days=3)  # by then a link to reset a password has expired
NO_SUCH_MAILBOX = (501, 550, 551, 553)
WITHOUT_TLS = "For a server without TLS, start ESCALERA_MAIL_URL with smtp+plain://."

logger = logging.getLogger(__name__)


@background_task(queue=UPKEEP, is_due=lambda: Letter.objects.due().exists())
def send_letters() -> None:
    while letter := Letter.objects.due().order_by("next_try").first():
        pause = min(FIRST_PAUSE * 2 ** min(letter.attempts, 10), LONGEST_PAUSE)
        # One conditional update: two workers cannot both take this attempt.
        unclaimed = Letter.objects.filter(pk=letter.pk, attempts=letter.attempts)
        if unclaimed.update(attempts=letter.attempts + 1, next_try=Now() + pause):
            _send(letter)


def _send(letter: Letter) -> None:
    """A letter goes only once it is sent, or can never be. A fault of the server makes it wait."""
    message = mail.EmailMessage(letter.subject, letter.body, to=[letter.recipient])
    try:
        message.message()
    except ValueError:
        _drop(letter, "it is malformed")
        return
    if not settings.MAIL_URL:
        _hold(letter, "The scheduler has no ESCALERA_MAIL_URL.")
        return
    try:
        mail.get_connection(settings.MAIL_SERVER_BACKEND).send_messages([message])
    except smtplib.SMTPRecipientsRefused as error:
        [(code, words)] = error.recipients.values()
        # A server that will not pass on our mail at all says so at the same step.
        if code in NO_SUCH_MAILBOX and not re.search(rb"5\.7\.|relay|auth", words.lower()):
            _drop(letter, "its address is unknown")
        else:
            _hold(letter, f"The mail server refused it, with code {code}.")
    except smtplib.SMTPNotSupportedError as error:
        _hold(letter, f"{error} {WITHOUT_TLS}" if settings.EMAIL_USE_TLS else str(error))
    except (OSError, ValueError) as error:
        _hold(letter, f"{type(error).__name__}: {error}")
    else:
        letter.delete()


def _hold(letter: Letter, problem: str) -> None:
    if timezone.now() - letter.created > GIVE_UP_AFTER:
        _drop(letter, f"it has waited for three days. {problem}")
        return
    logger.warning("%s could not be sent, and will be tried again. %s", letter, problem)
    Letter.objects.filter(pk=letter.pk).update(problem=problem.replace("\0", ""))


def _drop(letter: Letter, cause: str) -> None:
    logger.error("%s is dropped, as %s", letter, cause)
    letter.delete()
