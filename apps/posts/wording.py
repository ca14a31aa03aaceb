"""A post as plain text, where it cannot be drawn."""

from typing import Protocol

from django.utils.translation import gettext as _

from apps.comments.cards import CommentCard
from apps.core.languages import active
from apps.tweets.cards import TweetCard
from apps.tweets.parts.images import ImageCard
from apps.tweets.parts.video import VideoCard


class Written(Protocol):
    """The card of a post or of a direct message."""

    text: str
    warning: str
    images: list[ImageCard]
    video: VideoCard | None


def summary(post: Written) -> str:
    """A post where nothing can be unfolded, such as a title: its warning, or else its text."""
    if isinstance(post, TweetCard | CommentCard) and post.muted:
        return post.muted.notice
    if post.warning:
        return _("Content warning: %(warning)s") % {"warning": post.warning}
    return post.text


def language_of_gist(post: TweetCard | CommentCard) -> str:
    """The reader's, where Roost words the summary or the gist. Empty if it is unknown."""
    return active() if post.muted or post.warning or not post.text else post.language or ""


def gist(post: Written) -> str:
    """The summary, or what a post without text is."""
    if text := summary(post):
        return text
    return _("A video") if post.video else _("An image") if post.images else _("A tweet")


def shortened(text: str, length: int) -> str:
    """At most `length` code points. Django's `Truncator` would not count combining marks."""
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
