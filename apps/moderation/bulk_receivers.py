"""Moderation's part in imports and erasures, which handle many posts at once."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from apps.accounts.services.erasure import member_erased
from apps.core import outbox
from apps.core.errors import NotFound
from apps.moderation.matcher import current_matcher
from apps.moderation.models import Appeal, Case, FilterRule, Kind, Note, Report, Sanction, SweptPost
from apps.moderation.services import reports
from apps.moderation.targets import Target
from apps.tweets.services.bulk import old_posts_proposed, posts_vanishing


@receiver(old_posts_proposed)
def screen_old_posts(
    author_id: int, tweets: dict[int, str], comments: dict[int, str], **kwargs: Any
) -> list[int]:
    matcher, refused = current_matcher(), []
    for kind, texts in ((Kind.TWEET, tweets), (Kind.COMMENT, comments)):
        for post_id, text in texts.items():
            rule = matcher.match(text)
            if rule and rule.effect == FilterRule.Effect.REFUSE:
                refused.append(post_id)
            elif rule:
                target = Target(kind.value, author_id, post_id)
                outbox.enqueue("moderation.flag_old", pattern=rule.pattern, **target._asdict())
    return refused


@outbox.task("moderation.flag_old", queue=outbox.SLOW)
def flag_old(kind: str, member_id: int, post_id: int, pattern: str) -> None:
    with suppress(NotFound):  # It was left out for another reason, or its import was undone.
        reports.flag(target=Target(kind, member_id, post_id), pattern=pattern)


@receiver(posts_vanishing)
def cite_posts(author_id: int, ids: Sequence[int], **kwargs: Any) -> list[int | None]:
    """The desk shows a case or a sanction beside its post, even a deleted one."""
    return [
        post_id
        for rows in (Case.objects.all(), Sanction.objects.all())
        for post_id in rows.filter(member_id=author_id, post_id__in=ids).values_list(
            "post_id", flat=True
        )
    ]


@receiver(member_erased)
def forget_member(user_id: int, **kwargs: Any) -> None:
    """The record of what moderators did stays. Snapshots expire in their own time."""
    Appeal.objects.filter(sanction__member_id=user_id).delete()
    Report.objects.filter(reporter_id=user_id).update(note="")
    Note.objects.filter(member_id=user_id).delete()
    SweptPost.objects.filter(member_id=user_id).delete()
