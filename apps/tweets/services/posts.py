"""The steps that writing a tweet and writing a comment share."""

from typing import Any, Final, TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer
from apps.core import text
from apps.core.errors import NotFound
from apps.core.limits import Limit
from apps.tweets.models import Post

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


def lock(posts: QuerySet[P], post_id: int) -> P:
    """Lock a post that its author has not deleted."""
    post = posts.select_for_update(no_key=True).filter(id=post_id, deleted_at=None).first()
    if post is None:
        raise NotFound
    return post


def lock_own(posts: QuerySet[P], post_id: int, actor: Viewer) -> P | None:
    try:
        return lock(posts.filter(author_id=actor.id), post_id)
    except NotFound:
        return None


def erase(post: Post, **more: Any) -> int:
    """Erase a locked post, and return the change in the number of live ones."""
    rows = type(post)._default_manager.filter(id=post.id)
    rows.update(deleted_at=timezone.now(), text="", html="", mention_ids=None, **more)
    return 0 if post.removed_at else -1


def set_removed(post: Post, removed: bool) -> int:
    """Hide or restore a locked post, and return the change in the number of live ones."""
    if removed == bool(post.removed_at):
        return 0
    rows = type(post)._default_manager.filter(id=post.id)
    rows.update(removed_at=timezone.now() if removed else None)
    return -1 if removed else +1
