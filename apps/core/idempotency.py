"""Create something once, however often the request for it arrives."""

import hashlib
from datetime import timedelta
from typing import Final

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import queries
from apps.core.errors import Conflict, Invalid
from apps.core.ids import first_id_at, next_id
from apps.core.models import IdempotencyKey

KEY_LIFETIME: Final = timedelta(hours=24)
MAX_KEY_LENGTH: Final = 255


def claim_id(
    *, user_id: int, key: str | None, request: tuple[object, ...], new_id: int | None = None
) -> tuple[int, bool]:
    """Return the id for a new thing and True, or a repeat's earlier id and False.

    Call it inside the transaction that creates the thing. `new_id` is one drawn before that.
    """
    if not key:
        return new_id or next_id(), True
    if len(key) > MAX_KEY_LENGTH or not key.isprintable():
        message = ngettext(
            "Must be at most %(count)d printable character.",
            "Must be at most %(count)d printable characters.",
            MAX_KEY_LENGTH,
        ) % {"count": MAX_KEY_LENGTH}
        raise Invalid("Idempotency-Key", message)
    digest = hashlib.sha256(ascii(request).encode()).digest()
    claimed_id = queries.CLAIM_IDEMPOTENCY_KEY.value(
        user=user_id, key=key, digest=digest, id=new_id, expired_below=_expired_below()
    )
    if claimed_id:
        return claimed_id, True
    earlier = IdempotencyKey.objects.get(user_id=user_id, key=key)
    if earlier.request_digest != digest:
        raise Conflict(_("This Idempotency-Key was already used for a different request."))
    return earlier.created_id, False


def reassign(*, user_id: int, key: str | None, created_id: int) -> None:
    """For a thing whose id is known only later in the transaction that claimed the key."""
    if key:
        IdempotencyKey.objects.filter(user_id=user_id, key=key).update(created_id=created_id)


def created_with(*, user_id: int, key: str) -> int | None:
    """The id of what this key created, while the key lasts."""
    used = IdempotencyKey.objects.filter(user_id=user_id, key=key)
    return (
        used.filter(created_id__gte=_expired_below()).values_list("created_id", flat=True).first()
    )


def forget_expired_keys() -> None:
    IdempotencyKey.objects.filter(created_id__lt=_expired_below()).delete()


def _expired_below() -> int:
    return first_id_at(timezone.now() - KEY_LIFETIME)
