from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from ladder.mail.models import Letter


class Outbox(BaseEmailBackend):
    """Django's mail goes here, so that no request and no match waits for a mail server."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        Letter.objects.bulk_create(
            Letter(recipient=recipient, subject=str(message.subject), body=str(message.body))
            for message in email_messages
            for recipient in message.recipients()
        )
        return len(email_messages)
