"""Cleaning up a wave of spam accounts, and undoing that.

The request records only the wave. Jobs do the rest in batches, each from the current state, so
they can repeat, and an undo can overtake the clean-up that it undoes.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Final

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.accounts.viewers import Viewer
from apps.comments.models import Comment
from apps.core import formats
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.moderation import permissions
from apps.moderation.log_details import coded
from apps.moderation.models import (
    IN_FORCE,
    Case,
    Kind,
    LogAction,
    Measure,
    Sanction,
    SweptPost,
    Wave,
)
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sanctions
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.services.cases import close_cases
from apps.moderation.targets import Target
from apps.outbox import services as outbox
from apps.tweets.models import LIVE, Tweet

MAX_WAVE_ACCOUNTS: Final = 5000
ACCOUNTS_A_BATCH: Final = 25
POSTS_A_BATCH: Final = 100

_NOT_STAFF: Final = permissions.may_act_on(permissions.Rank.MODERATOR)


@transaction.atomic
def clean_up(*, actor: Viewer, member_ids: Collection[int], reason: str) -> int:
    """Suspend these accounts for good, and remove all that they posted. Returns the wave's id."""
    permissions.require(actor.id)
    reason = clean_reason(reason)
    members = User.objects.filter(id__in=member_ids)
    if len(member_ids) > MAX_WAVE_ACCOUNTS or not members.exists():
        message = ngettext(
            "Name from 1 to %(most)d account.",
            "Name from 1 to %(most)d accounts.",
            MAX_WAVE_ACCOUNTS,
        )
        raise Invalid("accounts", formats.fill(message, most=MAX_WAVE_ACCOUNTS))
    if staff := members.exclude(_NOT_STAFF).first():
        message = _("@%(name)s is on the staff, and cannot be part of a clean-up.")
        raise Forbidden(message % {"name": staff.username})
    ids = sorted(members.values_list("id", flat=True))
    wave = Wave.objects.create(member_ids=ids, reason=reason, moderator_id=actor.id)
    log(actor.id, LogAction.WAVE, reason=reason, detail=coded("wave", id=wave.id))
    outbox.enqueue("moderation.suspend_wave", wave_id=wave.id, start=0)
    return wave.id


@transaction.atomic
def undo_clean_up(*, actor: Viewer, wave_id: int, reason: str = "") -> None:
    permissions.require(actor.id)
    reason = clean_reason(reason, required=False)
    if not Wave.objects.filter(id=wave_id, undone_at=None).update(undone_at=timezone.now()):
        raise Conflict(_("This clean-up has already been undone."))
    log(actor.id, LogAction.UNDO_WAVE, reason=reason, detail=coded("wave", id=wave_id))
    outbox.enqueue("moderation.lift_wave", wave_id=wave_id, moderator_id=actor.id, reason=reason)


def suspend_batch(*, wave_id: int, start: int) -> None:
    # An undo waits for this lock, and so finds every suspension that was made.
    wave = Wave.objects.select_for_update(no_key=True).get(id=wave_id)
    if wave.undone_at:
        return
    end = start + ACCOUNTS_A_BATCH
    batch = wave.member_ids[start:end]
    lock_members_for_moderation(*batch)
    done = wave.sanctions.filter(member_id__in=batch).values("member_id")
    for member in User.objects.filter(_NOT_STAFF, id__in=batch).exclude(id__in=done).order_by("id"):
        target = Target.account(member.id)
        sanctions.announce(
            sanctions.record(wave.moderator_id, target, Measure.SUSPENSION, wave.reason, wave=wave)
        )
        close_cases(Case.objects.filter(member=member), wave.moderator_id, wave_id=wave.id)
    if end < len(wave.member_ids):
        outbox.enqueue("moderation.suspend_wave", wave_id=wave_id, start=end)


def lift_batch(*, wave_id: int, moderator_id: int, reason: str) -> None:
    unlifted = Sanction.objects.filter(wave_id=wave_id, lifted_at=None).order_by("member_id")
    batch = list(unlifted.values_list("member_id", flat=True)[:ACCOUNTS_A_BATCH])
    lock_members_for_moderation(*batch)
    for sanction in unlifted.filter(member_id__in=batch):
        sanctions.withdraw(sanction, moderator_id, reason)
    if len(batch) == ACCOUNTS_A_BATCH:
        outbox.enqueue(
            "moderation.lift_wave", wave_id=wave_id, moderator_id=moderator_id, reason=reason
        )


def sweep_batch(*, member_id: int, after: int = 0) -> None:
    """Remove a member's posts while a wave's suspension stands, and restore them once none does."""
    lock_members_for_moderation(member_id)
    removing = Sanction.objects.filter(IN_FORCE, member_id=member_id).exclude(wave=None).exists()
    swept = SweptPost.objects.filter(member_id=member_id)
    if removing:
        batch = _live_posts(member_id, after)
    else:
        batch = list(swept.order_by("post_id").values_list("post_id", "kind")[:POSTS_A_BATCH])
    ids = [post_id for post_id, _kind in batch]
    _lock_posts(ids)
    swept.filter(post_id__in=ids).delete()
    for post_id, kind in batch:
        with suppress(NotFound):  # Its author has deleted it since.
            if sanctions.set_removed(kind, post_id, removing) and removing:
                SweptPost.objects.create(post_id=post_id, kind=kind, member_id=member_id)
    if len(batch) == POSTS_A_BATCH:
        outbox.enqueue("moderation.sweep", member_id=member_id, after=ids[-1] if removing else 0)


def _live_posts(member_id: int, after: int) -> list[tuple[int, str]]:
    theirs = LIVE & Q(author_id=member_id, id__gt=after)
    tweets = Tweet.objects.filter(theirs, retweet_of=None).order_by("id")
    comments = Comment.objects.filter(theirs).order_by("id")
    found: list[tuple[int, str]] = []
    for kind, posts in ((Kind.TWEET, tweets), (Kind.COMMENT, comments)):
        found += [(id_, kind) for id_ in posts.values_list("id", flat=True)[:POSTS_A_BATCH]]
    return sorted(found)[:POSTS_A_BATCH]


def _lock_posts(ids: list[int]) -> None:
    """Take a whole batch's locks in the order of single writes: reply, root, tweet."""
    links = list(Comment.objects.filter(id__in=ids).values_list("root_id", "tweet_id"))
    roots, threads = [root for root, _tweet in links], [tweet for _root, tweet in links]
    for rows in (
        Comment.objects.filter(id__in=ids).exclude(parent=None),
        Comment.objects.filter(id__in=roots),
        Tweet.objects.filter(id__in=ids + threads),
    ):
        list(rows.order_by("id").select_for_update(no_key=True).values_list("id"))
