"""Following, blocking or muting everyone on a list, or hiding their retweets, one at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from django.db import transaction
from django.utils.translation import ngettext

from apps.accounts.selectors import profile_ids
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write, viewer_for_user
from apps.core import formats
from apps.core.errors import Forbidden, Invalid, NotFound, RateLimited
from apps.core.inputs import one_of
from apps.core.limits import Limit
from apps.follows import services as follows
from apps.muting.services import set_retweets_hidden
from apps.outbox import services as outbox
from apps.transfer.list_csv import MAX_LIST_ENTRIES
from apps.transfer.models import ListKind, PendingList

# Their rows stay locked for the whole step, and cancelling waits for it.
MEMBERS_A_STEP: Final = 4

LISTS: Final = Limit("list", 30, seconds=3600)

_SERVICES: Final[dict[str, Callable[..., None]]] = {
    ListKind.FOLLOW: follows.follow,
    ListKind.BLOCK: follows.block,
    ListKind.MUTE: follows.mute,
    ListKind.HIDE_RETWEETS: partial(set_retweets_hidden, hidden=True),
}


@transaction.atomic
def import_list(*, actor: Viewer, kind: str, usernames: Sequence[str]) -> None:
    """Add to what is there. A list longer than the hourly limits allow is spread over hours."""
    one_of("kind", kind, _SERVICES)
    allow_write(actor, LISTS, reaches_others=kind == ListKind.FOLLOW)
    pending, _is_new = PendingList.objects.select_for_update().get_or_create(
        user_id=actor.id, kind=kind, defaults={"member_ids": []}
    )
    listed = profile_ids(usernames[: MAX_LIST_ENTRIES + 1]).values()
    pending.member_ids = sorted({*pending.member_ids, *listed} - {actor.id})
    if max(len(usernames), len(pending.member_ids)) > MAX_LIST_ENTRIES:
        message = ngettext(
            "At most %(count)d person can wait on one list.",
            "At most %(count)d people can wait on one list.",
            MAX_LIST_ENTRIES,
        )
        raise Invalid("usernames", formats.fill(message, count=MAX_LIST_ENTRIES))
    pending.save()
    outbox.enqueue("transfer.apply_list", list_id=pending.id)


def cancel_list(*, actor: Viewer, kind: str) -> None:
    PendingList.objects.filter(user_id=actor.id, kind=one_of("kind", kind, _SERVICES)).delete()


def apply_some(*, list_id: int) -> None:
    lists = PendingList.objects.select_for_update(of=["self"]).filter(
        user__is_active=True, user__left_at=None
    )
    pending = lists.filter(id=list_id).first()
    if pending is None:
        return
    batch = pending.member_ids[:MEMBERS_A_STEP]
    lock_members(pending.user_id, *batch)  # All at once, which keeps the order of the locks.
    try:
        for member_id in batch:
            # Gone or hidden since the preview, or one follow more than a member may have.
            with suppress(NotFound, Invalid):
                _SERVICES[pending.kind](actor=viewer_for_user(pending.user_id), user_id=member_id)
            pending.member_ids.remove(member_id)
    except RateLimited:
        pending.save()  # `resume_lists` comes back to it.
        return
    except Forbidden:
        pending.member_ids = []
    if pending.member_ids:
        pending.save()
        outbox.enqueue("transfer.apply_list", list_id=list_id)
    else:
        pending.delete()


def resume_lists() -> None:
    for list_id in PendingList.objects.values_list("id", flat=True):
        outbox.enqueue("transfer.apply_list", key=f"list:{list_id}", list_id=list_id)
