"""Mail leaves through the outbox, so that no request waits for a mail server."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from smtplib import SMTPDataError, SMTPRecipientsRefused
from typing import Any, Final, Self

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models.functions import Now
from django.utils import translation
from django.utils.module_loading import import_string

from apps.core import languages
from apps.outbox import services as outbox
from apps.outbox.models import Job

logger = logging.getLogger(__name__)

# The status codes of RFC 3463 and RFC 7505 for a mailbox or a domain that does not exist.
_NO_SUCH_ADDRESS: Final = re.compile(rb"5\.1\.(1|2|3|6|10)\b")
# These two replies hold for every message alike.
_CLOSING: Final = 421
_AUTHENTICATION_REQUIRED: Final = 530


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
                headers={"Content-Language": languages.tag_of(languages.active())},
            )
        return len(email_messages)


def deliver(**fields: Any) -> None:
    message = EmailMultiAlternatives(**fields)
    if not message.alternatives:
        language = message.extra_headers.get("Content-Language", settings.LANGUAGE_CODE)
        with translation.override(language.lower()):
            import_string(settings.OUTBOX_ADD_HTML)(message)
    with MailServer() as server:
        server.send(message)


def is_mail_waiting() -> bool:
    """Whether a job has a message to send now, such as a link that somebody is waiting for."""
    jobs = Job.objects.filter(queue=outbox.SLOW.name, parked_at=None, not_before__lte=Now())
    return jobs.filter(task="core.send_mail").exists()


class ServerUnavailable(outbox.RetryLater):
    """The mail server would take no other message either."""


class MailServer:
    """One connection for many messages. What it raises tells the outbox what becomes of the job."""

    def __init__(self) -> None:
        self._backend = get_connection(settings.OUTBOX_EMAIL_BACKEND)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # A server that hangs up without a goodbye has still taken the messages.
        with suppress(OSError):
            self._backend.close()

    def connect(self) -> None:
        """Does nothing if there is a connection."""
        with _refusals():
            self._backend.open()

    def send(self, message: EmailMessage) -> None:
        self.connect()
        with _refusals():
            self._backend.send_messages([message])


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except SMTPRecipientsRefused as error:
        code, reply = min(error.recipients.values())
        if not _NO_SUCH_ADDRESS.match(reply):
            raise _refusal(code, reply) from error
        # A mistyped address is nothing that an administrator could mend.
        logger.warning("Dropped a mail to an address that does not exist")
    except SMTPDataError as error:
        raise _refusal(error.smtp_code, error.smtp_error) from error
    except OSError as error:
        # The server is down, or refuses the site's password, certificate or sender. That holds for
        # every message alike, and all of them should leave once it is mended.
        raise ServerUnavailable(f"The mail server cannot be used: {error!r}") from error


def _refusal(code: int, reply: bytes | str) -> Exception:
    """SMTP's 4xx means "not now", and its 5xx "never"."""
    answer = f"The mail server answered {code} {reply!r}"
    if code in (_CLOSING, _AUTHENTICATION_REQUIRED):
        return ServerUnavailable(answer)
    return outbox.GiveUp(answer) if code >= 500 else outbox.RetryLater(answer)
