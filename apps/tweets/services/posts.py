"""The steps that writing a tweet and writing a comment share."""

from typing import Any, Final, TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer
from apps.core import text
from apps.core.errors import NotFound
from apps.core.inputs import one_of
from apps.core.limits import Limit
from apps.tweets.models import CommentPolicy, Post

POSTS: Final = Limit("post", 100, seconds=900)
REACTIONS: Final = Limit("reaction", 600, seconds=900)
DELETIONS: Final = Limit("deletion", 600, seconds=900)

P = TypeVar("P", bound=Post)


def compose(raw: str, *, allow_empty: bool = False) -> tuple[text.ParsedText, dict[str, Any]]:
    """Check what a member typed, and return it with the fields to store."""
    parsed = text.parse(raw, limit=settings.ROOST_TWEET_LENGTH, allow_empty=allow_empty)
    members = member_ids(parsed.mentions)
    mention_ids = list(members.values()) or None
    return parsed, {"text": parsed.text, "html": parsed.html(members), "mention_ids": mention_ids}


def valid_policy(policy: str) -> str:
    return one_of("comment_policy", policy, CommentPolicy.values)


def lock(posts: QuerySet[P], post_id: int) -> P:
    """Lock a post that its author has not deleted."""
    post = (
        posts.filter(id=post_id, deleted_at=None)
        .select_for_update(of=["self"], no_key=True)
        .first()
    )
    if post is None:
        raise NotFound
    return post


def lock_own(posts: QuerySet[P], post_id: int, actor: Viewer) -> P | None:
    try:
        return lock(posts.filter(author_id=actor.id), post_id)
    except NotFound:
        return None


def change(post: Post, **fields: Any) -> int:
    """Change a locked post, and return what that adds to the number of live ones."""
    was_live = post.is_live
    for name, value in fields.items():
        setattr(post, name, value)
    post.save(update_fields=fields)
    return post.is_live - was_live


def erase(post: Post, **more: Any) -> int:
    return change(post, deleted_at=timezone.now(), text="", html="", mention_ids=None, **more)


def set_mark(post: Post, mark: str, on: bool) -> int | None:
    """Set or clear a time such as `removed_at`. None if it was that way already."""
    if on == bool(getattr(post, mark)):
        return None
    return change(post, **{mark: timezone.now() if on else None})
