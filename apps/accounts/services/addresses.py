"""E-mail addresses on a site that sends no mail. With mail, allauth confirms and changes them."""

from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.services.profiles import PROFILE_CHANGES
from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Invalid


@transaction.atomic
def set_unconfirmed_address(*, actor: Viewer, email: str) -> None:
    """Replace the actor's address at once, or with an empty one remove it."""
    allow_write(actor, PROFILE_CHANGES, reaches_others=False)
    email = email.lower()
    if email and any(user.id != actor.id for user in filter_users_by_email(email)):
        raise Invalid("email", _("Another account uses that address."))
    User.objects.filter(id=actor.id).update(email=email)
    EmailAddress.objects.filter(user_id=actor.id).exclude(email=email).delete()
    if email:
        EmailAddress.objects.update_or_create(
            user_id=actor.id, email=email, defaults={"primary": True}
        )
