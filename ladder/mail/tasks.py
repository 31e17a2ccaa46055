import logging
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
    if not settings.MAIL_URL:
        # Workers leave letters whether or not the site sends mail.
        logger.warning("%s is dropped, as the scheduler has no ESCALERA_MAIL_URL.", letter)
        letter.delete()
        return
    try:
        server = mail.get_connection(settings.MAIL_SERVER_BACKEND)
        mail.send_mail(letter.subject, letter.body, None, [letter.recipient], connection=server)
    except (OSError, ValueError) as error:
        hopeless = isinstance(error, ValueError) or _is_refused_for_good(error)
        if not hopeless and timezone.now() - letter.created < GIVE_UP_AFTER:
            logger.warning("%s could not be sent, and will be tried again: %s", letter, error)
            return
        logger.error("%s could not be sent, and is dropped: %s", letter, type(error).__name__)
    letter.delete()


def _is_refused_for_good(error: Exception) -> bool:
    refused = error.recipients if isinstance(error, smtplib.SMTPRecipientsRefused) else {}
    return any(code >= 500 for code, _ in refused.values())
