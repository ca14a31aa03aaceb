"""Every write here locks both members first and checks afterwards.

Otherwise two people who follow each other at once deadlock, and a follow can slip past a block.
"""

from datetime import datetime
from typing import Final

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.accounts.services import lock_members, outdate_timelines
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats
from apps.core.db.counters import delete_counted
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.limits import Limit
from apps.follows import counters, selectors, signals
from apps.follows.models import Block, Follow, FollowRequest, Mute

# Bounds the work of building a home timeline.
MAX_FOLLOWING: Final = 10_000

FOLLOWS: Final = Limit("follow", 400, seconds=3600)
OTHER_CHANGES: Final = Limit("relationship", 1000, seconds=3600)

# The members who may be given followers without a word.
FOLLOWABLE_UNASKED: Final = Q(is_active=True, protected=False, left_at=None) & ~Q(
    suspended_until__gt=Now()
)


@transaction.atomic
def follow(*, actor: Viewer, user_id: int, notify: bool | None = None) -> None:
    """Follow a member, or ask to if their account is protected. None leaves `notify` as it is."""
    allow_write(actor, FOLLOWS)
    _lock_pair(actor, user_id)
    target = selectors.get_user(viewer=actor, user_id=user_id)
    if not target.following and not target.protected:
        if target.requested:
            _grant_request(actor.id, user_id)
        else:
            _start_following(actor.id, user_id)
    elif not target.following and not target.requested:
        FollowRequest.objects.create(source_id=actor.id, target_id=user_id)
        signals.follow_requested.send(FollowRequest, source_id=actor.id, target_id=user_id)
    if notify is not None:
        _set_notify(actor.id, user_id, notify)


@transaction.atomic
def follow_quietly(*, source_id: int, target_ids: list[int]) -> None:
    """Have a newcomer, who follows and blocks nobody yet, follow members who are not told."""
    lock_members(source_id, *target_ids)
    targets = User.objects.filter(FOLLOWABLE_UNASKED, id__in=target_ids)
    if followed := list(targets.values_list("id", flat=True)):
        Follow.objects.bulk_create(Follow(source_id=source_id, target_id=id_) for id_ in followed)
        counters.FOLLOWING.add(source_id, len(followed))
        for target_id in followed:
            counters.FOLLOWERS.add(target_id, +1)
        outdate_timelines(source_id)
        flag_celebrities(*followed)


@transaction.atomic
def set_notifying(*, actor: Viewer, user_id: int, notifying: bool) -> None:
    """Be notified of each tweet by a member whom the actor follows. It ends with the follow."""
    _begin(actor, user_id)
    if not _set_notify(actor.id, user_id, notifying):
        _refuse_if_hidden(actor, user_id)
        if notifying:
            raise Conflict(_("Follow this member first."))


@transaction.atomic
def unfollow(*, actor: Viewer, user_id: int) -> None:
    """Stop following a member, or withdraw the request to."""
    _begin(actor, user_id)
    if not _stop_following(actor.id, user_id):
        _refuse_if_hidden(actor, user_id)


@transaction.atomic
def approve_follower(*, actor: Viewer, user_id: int) -> None:
    """Approving somebody who follows already changes nothing."""
    _begin(actor, user_id)
    if selectors.get_user(viewer=actor, user_id=user_id).followed_by:
        return
    _grant_request(user_id, actor.id)
    signals.follow_request_approved.send(FollowRequest, source_id=user_id, target_id=actor.id)


@transaction.atomic
def decline_request(*, actor: Viewer, user_id: int) -> None:
    """Unlike `remove_follower`, this leaves alone a request that was approved meanwhile."""
    _begin(actor, user_id)
    if not _close_request(user_id, actor.id):
        _refuse_if_hidden(actor, user_id)
        raise _no_longer_waiting()


@transaction.atomic
def remove_follower(*, actor: Viewer, user_id: int) -> None:
    """End a member's follow of the actor, or refuse their request."""
    _begin(actor, user_id)
    if not _stop_following(user_id, actor.id):
        _refuse_if_hidden(actor, user_id)


@transaction.atomic
def block(*, actor: Viewer, user_id: int) -> None:
    """A suspended member, or one who blocks the actor, can be blocked too: either can end."""
    _begin(actor, user_id)
    if not User.objects.filter(id=user_id, is_active=True).exists():
        raise NotFound
    _block, is_new = Block.objects.get_or_create(source_id=actor.id, target_id=user_id)
    if is_new:
        _follow_through(actor.id, user_id)


@transaction.atomic
def enforce_block(*, source_id: int, target_id: int) -> None:
    """Give its effects to a block that was inserted without them."""
    lock_members(source_id, target_id)
    if Block.objects.filter(source_id=source_id, target_id=target_id).exists():
        _follow_through(source_id, target_id)


def _follow_through(source_id: int, target_id: int) -> None:
    signals.blocked.send(Block, source_id=source_id, target_id=target_id)
    _stop_following(source_id, target_id)
    _stop_following(target_id, source_id)


@transaction.atomic
def unblock(*, actor: Viewer, user_id: int) -> None:
    _begin(actor, user_id)
    if actor.owner_id and Block.objects.filter(source_id=actor.owner_id, target_id=user_id):
        raise Forbidden(_("A bot cannot unblock somebody whom its owner blocks."))
    if Block.objects.filter(source_id=actor.id, target_id=user_id).delete()[0]:
        signals.unblocked.send(Block, source_id=actor.id, target_id=user_id)
    else:
        _refuse_if_hidden(actor, user_id)


@transaction.atomic
def mute(*, actor: Viewer, user_id: int, until: datetime | None = None) -> None:
    _begin(actor, user_id)
    _refuse_if_hidden(actor, user_id)
    Mute.objects.update_or_create(source_id=actor.id, target_id=user_id, defaults={"until": until})


@transaction.atomic
def unmute(*, actor: Viewer, user_id: int) -> None:
    _begin(actor, user_id)
    if not Mute.objects.filter(source_id=actor.id, target_id=user_id).delete()[0]:
        _refuse_if_hidden(actor, user_id)


def forget_ended_mutes() -> None:
    Mute.objects.filter(until__lt=Now()).delete()


def set_protected(*, actor: Viewer, protected: bool) -> None:
    """Those who follow already stay. Open requests stay too, for the actor to answer."""
    allow_write(actor, OTHER_CHANGES, reaches_others=False)
    User.objects.filter(id=actor.id).update(protected=protected)


@transaction.atomic
def settle_subscribers(*, user_id: int) -> None:
    """Clear `has_subscribers` if the last has left, so that the member's tweets cost no job."""
    lock_members(user_id)
    ringing = Q(target_id=user_id, notify=True)
    if not any(model.objects.filter(ringing).exists() for model in (Follow, FollowRequest)):
        User.objects.filter(id=user_id).update(has_subscribers=False)


def flag_celebrities(*user_ids: int) -> None:
    """Flag those of these members, or of all, who have too many followers to fan out to."""
    among = Q(id__in=user_ids) if user_ids else Q()
    popular = User.objects.filter(among, follower_count__gte=settings.ROOST_CELEBRITY_FOLLOWERS)
    popular.filter(is_celebrity=False).update(is_celebrity=True)


def _begin(actor: Viewer, user_id: int) -> None:
    allow_write(actor, OTHER_CHANGES, reaches_others=False)
    _lock_pair(actor, user_id)


def _lock_pair(actor: Viewer, user_id: int) -> None:
    if user_id == actor.id:
        raise Invalid("user", _("That is your own account."))
    lock_members(actor.id, user_id)


def _refuse_if_hidden(actor: Viewer, user_id: int) -> None:
    """Raise `NotFound` for a hidden member. Only an existing relationship with one can be ended."""
    selectors.can_see_tweets(viewer=actor, user_id=user_id)


def _set_notify(source_id: int, target_id: int, notify: bool) -> bool:
    """Says whether there is a follow, or a request for one."""
    pair = Q(source_id=source_id, target_id=target_id)
    follows, requests = Follow.objects.filter(pair), FollowRequest.objects.filter(pair)
    if not (follows.update(notify=notify) or requests.update(notify=notify)):
        return False
    if notify:
        User.objects.filter(id=target_id, has_subscribers=False).update(has_subscribers=True)
    return True


def _grant_request(source_id: int, target_id: int) -> None:
    request = FollowRequest.objects.filter(source_id=source_id, target_id=target_id).first()
    if request is None:
        raise _no_longer_waiting()
    _close_request(source_id, target_id)
    _start_following(source_id, target_id, notify=request.notify)


def _start_following(source_id: int, target_id: int, *, notify: bool = False) -> None:
    if User.objects.filter(id=source_id, following_count__gte=MAX_FOLLOWING).exists():
        message = ngettext(
            "An account can follow %(count)d other, which is the limit.",
            "An account can follow %(count)d others, which is the limit.",
            MAX_FOLLOWING,
        )
        raise Invalid("user", formats.fill(message, count=MAX_FOLLOWING))
    Follow.objects.create(source_id=source_id, target_id=target_id, notify=notify)
    counters.FOLLOWING.add(source_id, +1)
    counters.FOLLOWERS.add(target_id, +1)
    outdate_timelines(source_id)
    flag_celebrities(target_id)
    signals.followed.send(Follow, source_id=source_id, target_id=target_id)


def _stop_following(source_id: int, target_id: int) -> bool:
    """Says whether there was a follow, or a request for one."""
    found = Follow.objects.filter(source_id=source_id, target_id=target_id)
    if not delete_counted(found, counters.FOLLOWING, counters.FOLLOWERS):
        return _close_request(source_id, target_id)
    outdate_timelines(source_id)
    signals.unfollowed.send(Follow, source_id=source_id, target_id=target_id)
    return True


def _close_request(source_id: int, target_id: int) -> bool:
    closed, _by_model = FollowRequest.objects.filter(
        source_id=source_id, target_id=target_id
    ).delete()
    if closed:
        signals.follow_request_closed.send(FollowRequest, source_id=source_id, target_id=target_id)
    return bool(closed)


def _no_longer_waiting() -> Conflict:
    return Conflict(_("That request is no longer waiting. It was withdrawn or already answered."))
