"""A tweet's life: posted, then perhaps deleted, removed or restored."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.idempotency import claim_id
from apps.tweets import counters, selectors, signals
from apps.tweets.models import CommentPolicy, Image, Pin, Tweet
from apps.tweets.services import posts
from apps.tweets.services.images import check_image_count
from apps.tweets.services.reactions import undo_retweet


@transaction.atomic
def post_tweet(
    *,
    actor: Viewer,
    text: str,
    quote_id: int | None = None,
    image_ids: Sequence[int] = (),
    comment_policy: str = CommentPolicy.EVERYONE,
    idempotency_key: str | None = None,
) -> int:
    """Return the tweet's id, which for a repeated key is that of the first request's tweet."""
    allow_write(actor, posts.POSTS)
    parsed, content = posts.compose(text, allow_empty=bool(image_ids))
    request = ("tweet", parsed.text, quote_id, comment_policy, *image_ids)
    tweet_id, is_new = claim_id(user_id=actor.id, key=idempotency_key, request=request)
    if not is_new:
        return tweet_id
    tweet = Tweet.objects.create(
        id=tweet_id,
        author_id=actor.id,
        quote_id=None if quote_id is None else _quotable(actor, quote_id),
        has_images=bool(image_ids),
        comment_policy=posts.valid_policy(comment_policy),
        **content,
    )
    _attach_images(tweet, image_ids)
    counters.TWEETS.add(actor.id, +1)
    signals.tweet_posted.send(Tweet, tweet=tweet, parsed=parsed)
    return tweet_id


@transaction.atomic
def delete_tweet(*, actor: Viewer, tweet_id: int) -> None:
    """Erase the actor's tweet, or undo their retweet. Other people's comments stay."""
    allow_write(actor, posts.DELETIONS, reaches_others=False)
    if Tweet.objects.filter(id=tweet_id, author_id=actor.id).exclude(retweet_of=None).exists():
        undo_retweet(actor=actor, tweet_id=tweet_id)
        return
    tweet = posts.lock_own(Tweet.objects.all(), tweet_id, actor)
    if tweet is None:
        selectors.get_tweet(viewer=actor, tweet_id=tweet_id)
        raise Forbidden(_("Only its author can delete a tweet."))
    counters.TWEETS.add(actor.id, posts.erase(tweet, quote=None, has_images=False))
    Pin.objects.filter(tweet=tweet).delete()
    signals.tweet_deleted.send(Tweet, tweet_id=tweet_id)


def remove_tweet(*, tweet_id: int) -> bool:
    """Hide a tweet from everyone, as a moderator may. Says whether anything changed."""
    return _set_removed(tweet_id, True)


def restore_tweet(*, tweet_id: int) -> bool:
    return _set_removed(tweet_id, False)


@transaction.atomic
def _set_removed(tweet_id: int, removed: bool) -> bool:
    tweet = posts.lock(Tweet.objects.filter(retweet_of=None), tweet_id)
    change = posts.set_mark(tweet, "removed_at", removed)
    counters.TWEETS.add(tweet.author_id, change or 0)
    return change is not None


def _quotable(actor: Viewer, quote_id: int) -> int:
    try:
        quoted = selectors.get_original(viewer=actor, tweet_id=quote_id)
    except NotFound:
        raise Invalid("quote_id", _("The tweet to quote was not found.")) from None
    if quoted.author.protected:
        raise Forbidden(_("A protected account's tweets cannot be quoted."))
    return quoted.id


def _attach_images(tweet: Tweet, image_ids: Sequence[int]) -> None:
    check_image_count(len(image_ids))
    # In id order, so that two posts that race for the same images cannot deadlock.
    for image_id in sorted(image_ids):
        free = Image.objects.filter(id=image_id, owner_id=tweet.author_id, tweet=None)
        if not free.update(tweet=tweet, position=image_ids.index(image_id)):
            raise Invalid("image_ids", _("An image has expired or is already in a tweet."))
