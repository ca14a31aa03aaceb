"""Setting the limits, and erasing what is past them in a chain of short jobs."""

from collections.abc import Sequence
from typing import Final, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.errors import Invalid
from apps.core.models import Site
from apps.core.retention import Retention
from apps.core.site import get_site
from apps.messaging.services.erasure import erase_oldest
from apps.moderation import permissions
from apps.moderation.log_details import Detail, of_settings
from apps.moderation.models import LogAction
from apps.moderation.permissions import Rank
from apps.moderation.services.audit_log import log
from apps.outbox import services as outbox
from apps.outbox.models import Job
from apps.retention import queries, selectors
from apps.transfer.erasure.posts import erase_posts, forget_imported

# Streams hear of every deletion of a post that is younger, which would flood them.
FEWEST_POST_DAYS: Final = 7
FEWEST_MESSAGE_DAYS: Final = 1
MOST_DAYS: Final = 36_500
# A batch locks its authors' rows, so their own writes wait for it.
BATCH: Final = 500

Stage = Literal["comments", "tweets"]


def check_policy(policy: Retention) -> None:
    for field, days, fewest in [
        ("post_days", policy.post_days, FEWEST_POST_DAYS),
        ("message_days", policy.message_days, FEWEST_MESSAGE_DAYS),
    ]:
        if days is not None and not fewest <= days <= MOST_DAYS:
            message = ngettext(
                "Choose from %(fewest)d to %(most)d day, or leave it empty for no limit.",
                "Choose from %(fewest)d to %(most)d days, or leave it empty for no limit.",
                MOST_DAYS,
            )
            raise Invalid(field, formats.fill(message, fewest=fewest, most=MOST_DAYS))


@transaction.atomic
def set_policy(*, actor: Viewer, policy: Retention, confirmed: bool = False) -> None:
    """A policy that erases more than the present one must be `confirmed`."""
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    check_policy(policy)
    Site.objects.select_for_update().get()
    present = get_site().retention
    if policy == present:
        return
    if selectors.takes_more(policy, present) and not confirmed:
        raise Invalid("confirmed", _("Nothing was changed. Tick the box to confirm."))
    Site.objects.update(
        post_retention_days=policy.post_days,
        message_retention_days=policy.message_days,
        retention_keeps_pinned=policy.keeps_pinned,
    )
    log(actor.id, LogAction.CHANGE_SITE, detail=_describe(policy))
    start_erasing()


def start_erasing() -> None:
    """Start a chain of jobs for each limit, unless one is under way."""
    policy = get_site().retention
    for task, days in [
        ("retention.erase_posts", policy.post_days),
        ("retention.erase_messages", policy.message_days),
    ]:
        if days and not Job.objects.filter(task=task, parked_at=None).exists():
            outbox.enqueue(task)


def erase_some_posts(
    *, stage: Stage, after: int, ids: Sequence[int], author_ids: Sequence[int]
) -> None:
    """Take one step with the batch `ids`, or else with the next one above `after`.

    Each batch is chosen by the policy of that moment, so lifting a limit stops the chain. A batch
    that has been blanked is finished regardless, or its retweets would stay counted.
    """
    if not ids:
        find = selectors.expired_comments if stage == "comments" else selectors.expired_tweets
        oldest = find(get_site().retention).filter(id__gt=after).order_by("id")
        batch = dict(oldest.values_list("id", "author_id")[:BATCH])
        if not batch:
            # Comments come first, or they would keep their tweets as placeholders.
            if stage == "comments":
                outbox.enqueue("retention.erase_posts", stage="tweets")
            return
        ids, author_ids = list(batch), sorted(set(batch.values()))
    queries.MUTE_OLD_POSTS.run()
    if erase_posts(author_ids=author_ids, ids=ids):
        forget_imported(author_ids=author_ids, ids=ids)
        outbox.enqueue("retention.erase_posts", stage=stage, after=max(ids))
    else:
        outbox.enqueue("retention.erase_posts", stage=stage, ids=ids, author_ids=author_ids)


def erase_some_messages() -> None:
    if erase_oldest(selectors.expired_messages(get_site().retention)):
        outbox.enqueue("retention.erase_messages")


def _describe(policy: Retention) -> Detail:
    values = {
        "post_retention_days": policy.post_days,
        "message_retention_days": policy.message_days,
        "retention_keeps_pinned": policy.keeps_pinned,
    }
    return of_settings(values)
