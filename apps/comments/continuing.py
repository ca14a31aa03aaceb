"""Posting a thread: a tweet, and the comments by its author that continue it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Final

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.comments.models import Comment
from apps.comments.services import post_comment
from apps.core.errors import Invalid
from apps.tweets.models import CommentPolicy
from apps.tweets.parts import PARTS, Inputs
from apps.tweets.services import post_tweet

# Sent at once, beside the tweet. X takes 25 in all, and here too more can be added afterwards.
MAX_CONTINUATIONS: Final = 30


class Piece(Struct, frozen=True):
    """What a member wrote for one post of a thread."""

    text: str
    parts: Inputs = {}


class NewThread(Struct, frozen=True, kw_only=True):
    """Without continuations, it is a plain tweet."""

    tweet: Piece
    continuations: Sequence[Piece] = ()
    quote_id: int | None = None
    comment_policy: str = CommentPolicy.EVERYONE.value
    language: str | None = None  # Of all its pieces. None leaves it to the author's settings.


def post_thread(*, actor: Viewer, thread: NewThread, idempotency_key: str | None = None) -> int:
    """Post all of it or nothing, and return the tweet's id."""
    check_continuation_count(len(thread.continuations))
    with transaction.atomic() if thread.continuations else nullcontext():
        tweet_id = post_tweet(
            actor=actor,
            text=thread.tweet.text,
            parts=thread.tweet.parts,
            language=thread.language,
            quote_id=thread.quote_id,
            comment_policy=thread.comment_policy,
            idempotency_key=idempotency_key,
            sent_with=tuple(map(_fingerprint, thread.continuations)),
        )
        # A tweet that has comments already is from an earlier request with this key.
        if thread.continuations and not Comment.objects.filter(tweet_id=tweet_id).exists():
            for index, piece in enumerate(thread.continuations):
                with about_continuation(index):
                    post_comment(
                        actor=actor,
                        tweet_id=tweet_id,
                        text=piece.text,
                        parts=piece.parts,
                        language=thread.language,
                        continues=True,
                    )
    return tweet_id


def check_continuation_count(count: int) -> None:
    if count > MAX_CONTINUATIONS:
        message = ngettext(
            "Send at most %(count)d tweet at once. You can add to the thread afterwards.",
            "Send at most %(count)d tweets at once. You can add to the thread afterwards.",
            MAX_CONTINUATIONS + 1,
        )
        raise Invalid("continuations", message % {"count": MAX_CONTINUATIONS + 1})


@contextmanager
def about_continuation(index: int) -> Iterator[None]:
    """Have a refusal say which piece it is about. The tweet itself is number 1."""
    try:
        yield
    except Invalid as error:
        message = _("Tweet %(number)d of the thread: %(reason)s")
        reason = {"number": index + 2, "reason": error.message}
        raise Invalid("continuations", message % reason) from None


def _fingerprint(piece: Piece) -> tuple[object, ...]:
    given = ((part, piece.parts.get(part.input_name)) for part in PARTS)
    return piece.text, *(part.fingerprint(input_) for part, input_ in given if input_)
