"""A tweet's life: posted, then perhaps edited, deleted, removed or restored."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer, allow_write
from apps.core.db.sql import insert
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.tweets import counters, selectors, signals
from apps.tweets.limits import DELETIONS, EDITS
from apps.tweets.models import CommentPolicy, Tweet
from apps.tweets.parts import Inputs
from apps.tweets.services import post_state
from apps.tweets.services.compose import Repeat, compose, valid_policy
from apps.tweets.services.editing import Changes, apply_edit
from apps.tweets.services.reactions import undo_retweet


@transaction.atomic
def post_tweet(
    *,
    actor: Viewer,
    text: str,
    quote_id: int | None = None,
    parts: Inputs | None = None,
    language: str | None = None,
    comment_policy: str = CommentPolicy.EVERYONE,
    idempotency_key: str | None = None,
    sent_with: tuple[object, ...] = (),
) -> int:
    """Return the tweet's id, which for a repeated key is that of the first request's tweet.

    `sent_with` is whatever else the request holds, which a repeat must give again.
    """
    post = compose(
        actor=actor,
        kind="tweet",
        text=text,
        parts=parts or {},
        language=language,
        options=(quote_id, comment_policy, *sent_with),
        idempotency_key=idempotency_key,
    )
    if isinstance(post, Repeat):
        return post.id
    tweet = insert(
        Tweet,
        **post.fields,
        quote_id=None if quote_id is None else _quotable(actor, quote_id),
        comment_policy=valid_policy(comment_policy),
    )
    post.store_parts()
    counters.TWEETS.add(actor.id, +1)
    signals.tweet_posted.send(
        Tweet, tweet=tweet, parsed=post.parsed, parts=post.parts, author=actor
    )
    return post.id


@transaction.atomic
def edit_tweet(*, actor: Viewer, tweet_id: int, changes: Changes) -> None:
    """What a moderator has removed cannot be edited, so a restored tweet is as they saw it."""
    allow_write(actor, EDITS)
    editable = Tweet.objects.filter(retweet_of=None, removed_at=None)
    tweet = post_state.lock_own(editable, tweet_id, actor)
    if tweet is None:
        if selectors.get_tweet(viewer=actor, tweet_id=tweet_id).retweet_of:
            raise Forbidden(_("A retweet cannot be edited."))
        raise Forbidden(_("Only its author can edit a tweet."))
    if edit := apply_edit(actor=actor, kind="tweet", post=tweet, changes=changes):
        signals.tweet_edited.send(Tweet, tweet=tweet, edit=edit)


@transaction.atomic
def delete_tweet(*, actor: Viewer, tweet_id: int) -> None:
    """Erase the actor's tweet, or undo their retweet. Other people's comments stay."""
    allow_write(actor, DELETIONS, reaches_others=False)
    if Tweet.objects.filter(id=tweet_id, author_id=actor.id).exclude(retweet_of=None).exists():
        undo_retweet(actor=actor, tweet_id=tweet_id)
        return
    tweet = post_state.lock_own(Tweet.objects.all(), tweet_id, actor)
    if tweet is None:
        selectors.get_tweet(viewer=actor, tweet_id=tweet_id)
        raise Forbidden(_("Only its author can delete a tweet."))
    counters.TWEETS.add(actor.id, post_state.blank(tweet))
    signals.tweet_deleted.send(Tweet, tweet_id=tweet_id)


def remove_tweet(*, tweet_id: int) -> bool:
    """Hide a tweet from everyone, as a moderator may. Says whether anything changed."""
    return _set_removed(tweet_id, True)


def restore_tweet(*, tweet_id: int) -> bool:
    return _set_removed(tweet_id, False)


@transaction.atomic
def _set_removed(tweet_id: int, removed: bool) -> bool:
    tweet = post_state.lock(Tweet.objects.filter(retweet_of=None), tweet_id)
    change = post_state.set_mark(tweet, "removed_at", removed)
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
