"""The mail that the site sends a member."""

from allauth.account.models import EmailAddress
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from apps.core.site import get_site


def mail_member(user_id: int, subject: str, *paragraphs: str) -> None:
    """Only to an address that they have confirmed. Empty paragraphs are left out."""
    addresses = EmailAddress.objects.filter(user_id=user_id, verified=True)
    if address := addresses.order_by("-primary").first():
        body = "\n\n".join(filter(None, [f"{subject}.", *paragraphs]))
        send_mail(with_site_name(subject), body, None, [address.email])


def with_site_name(subject: str) -> str:
    return f"[{get_site().name}] {subject}"


def moderators_wrote(reason: str) -> str:
    return reason and _("The moderators wrote: %(reason)s") % {"reason": reason}
