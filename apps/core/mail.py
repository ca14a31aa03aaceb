"""Mail leaves through the outbox, so that no request waits for a mail server."""

from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from apps.core import outbox


class OutboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            outbox.enqueue(
                "core.send_mail",
                subject=str(message.subject),
                body=str(message.body),
                from_email=message.from_email,
                to=message.to,
                alternatives=getattr(message, "alternatives", []),
            )
        return len(email_messages)
