"""What erasure does to a member's own row. `apps.transfer.erasure.rules` lists the rest."""

import secrets

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from apps.accounts.models import Invitation, User
from apps.media import storage


def begin_erasure(*, user_id: int) -> None:
    User.objects.filter(id=user_id).update(erased_at=timezone.now())


def leave_tombstone(*, user_id: int) -> None:
    """Blank the row and keep it, inactive: placeholders and the moderation log refer to it."""
    member = User.objects.filter(id=user_id)
    Invitation.objects.filter(email__in=member.exclude(email="").values("email")).delete()
    storage.discard(member.values_list("avatar", "banner").get())
    # Whether the threads under their tweets stay readable. It is stored now, so that the end of a
    # suspension opens none. A protected account's followers, who could read them, are gone.
    was_public = member.filter(protected=False).exclude(suspended_until__gt=timezone.now()).exists()
    member.update(
        left_public_threads=was_public,
        username=f"erased_{secrets.token_hex(6)}",
        password=make_password(None),
        is_active=False,
        is_staff=False,
        is_superuser=False,
        left_at=None,
        is_celebrity=False,
        has_subscribers=False,
        has_conversations=False,
        profile_fields=None,
        discoverable=False,
        last_tweet_id=None,
        ranked_tweet_count=0,
        followed_tags="",
        muting_version=0,
        last_login=None,
        language="",
        browser_language="",
        posting_language="",
        time_zone="",
        time_zone_is_chosen=False,
        date_joined=timezone.now(),
        **dict.fromkeys(
            ("email", "display_name", "bio", "bio_html", "link", "avatar", "banner"), ""
        ),
    )
