"""The mail that the site sends a member. Callers word and send it `in_language_of` them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from django.conf import settings
from django.core.cache import cache
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from apps.accounts.addresses import confirmed_address
from apps.accounts.selectors import has_left
from apps.accounts.viewers import digest
from apps.core.site import get_site

# A second request for the same message within this time is a double click, or impatience.
REPEAT_SECONDS: Final = 60


def mail_member(user_id: int, subject: str, *paragraphs: str) -> None:
    """Only to an address that they have confirmed, and never to a former member."""
    if (email := confirmed_address(user_id)) and not has_left(user_id):
        mail_address(email, subject, *paragraphs)


def mail_address(email: str, subject: str, *paragraphs: str) -> None:
    """The subject is also the first sentence. Empty paragraphs are left out."""
    body = "\n\n".join(filter(None, [as_sentence(subject), *paragraphs]))
    send_mail(f"[{get_site().name}] {subject}", body, None, [email])


def as_sentence(subject: str) -> str:
    # Translators: this makes a sentence of a mail's subject. Use your language's full stop.
    return _("%(subject)s.") % {"subject": subject}


@contextmanager
def mail_once(*identity: object) -> Iterator[bool]:
    """Yield True, unless the message that `identity` stands for was sent in the last minute."""
    key = f"mailed:{digest(ascii(identity))}"
    is_new = cache.add(key, 1, timeout=REPEAT_SECONDS)
    try:
        yield is_new
    except Exception:
        cache.delete(key)
        raise


def site_link(path: str) -> str:
    return f"{settings.ROOST_LINK_URL}{path}"


def moderators_wrote(reason: str) -> str:
    return reason and _("The moderators wrote: %(reason)s") % {"reason": reason}
