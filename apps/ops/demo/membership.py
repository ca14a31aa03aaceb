"""What the demo's administrator finds: the site's pages, an invitation and an application."""

from typing import Final

from django.contrib.auth.hashers import make_password

from apps.accounts.models import User
from apps.accounts.services.joining import create_invitation, join
from apps.announcements.services import publish
from apps.core.models import SignUps
from apps.core.site import get_site, update_site
from apps.directory import default_follows

RULES: Final = """\
Be kind, even to gulls.
Do not publish where another bird nests.
Leave the cat out of it."""


def greet_newcomers(founder: str) -> None:
    default_follows.add(username=founder)
    update_site(
        about="## Who lives here\n\nInvented birds, who show what the site can do.",
        rules=RULES,
        terms="This is a demo. Nothing here is real, and the birds promise nothing.",
    )
    publish(text="Nest inspections start on **Monday**. [About this site](/about)")
    create_invitation(note="The starlings", max_uses=500, term=None)


def add_applicant() -> None:
    """Sign-up is open again afterwards, so that whoever tries the demo can join at once."""
    before = get_site().sign_ups
    update_site(sign_ups=SignUps.APPROVAL)
    applicant = User(username="not_a_cat", password=make_password(None))
    join(user=applicant, reason="I am an ordinary bird, and would like to meet smaller ones.")
    update_site(sign_ups=before)
