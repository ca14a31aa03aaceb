from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.comments import counters, selectors, signals, store
from apps.comments.cards import CommentCard
from apps.comments.models import Comment, CommentLike
from apps.comments.queries import reactions, threads
from apps.core.db.counters import delete_counted
from apps.core.db.sql import insert
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.redis import RedisUnavailable
from apps.follows.selectors import is_block_between
from apps.tweets.cards import TweetCard
from apps.tweets.limits import DELETIONS, EDITS, REACTIONS
from apps.tweets.models import LIVE, Tweet
from apps.tweets.parts import Inputs
from apps.tweets.selectors import get_original
from apps.tweets.services import post_state
from apps.tweets.services.compose import Repeat, compose, valid_policy
from apps.tweets.services.editing import Changes, apply_edit


@transaction.atomic
def post_comment(
    *,
    actor: Viewer,
    tweet_id: int,
    text: str,
    parent_id: int | None = None,
    parts: Inputs | None = None,
    language: str | None = None,
    continues: bool | None = False,
    idempotency_key: str | None = None,
) -> int:
    """Comment on a tweet, or answer `parent_id`, any comment in its thread. Returns the new id.

    With `continues`, the tweet's author adds to their thread. None is for a client that cannot say
    so: the comment then continues the thread if the author answers its last piece.
    """
    post = compose(
        actor=actor,
        kind="comment",
        text=text,
        parts=parts or {},
        language=language,
        options=(tweet_id, parent_id, "continues") if continues else (tweet_id, parent_id),
        idempotency_key=idempotency_key,
    )
    if isinstance(post, Repeat):
        return post.id
    tweet = get_original(viewer=actor, tweet_id=tweet_id)
    [thread] = threads.RULES.rows(viewer=actor.id, tweet=tweet.id)
    if refusal := selectors.rules_from(thread).refusal:
        raise Forbidden(refusal)
    answered = None if parent_id is None else _answerable(actor, tweet.id, parent_id)
    if continues is None:
        continues = tweet.author.id == actor.id and parent_id == _last_continuation_id(tweet)
        answered = None if continues else answered
    elif continues and tweet.author.id != actor.id:
        raise Forbidden(_("Only the tweet's author can add to their thread."))
    elif continues and answered:
        raise Invalid("parent_id", _("What is added to a thread cannot also answer a comment."))
    comment = insert(
        Comment,
        **post.fields,
        continues=continues,
        tweet_id=tweet.id,
        parent_id=answered.root_id if answered else None,
        root_id=answered.root_id if answered else post.id,
        reply_to_id=answered.id if answered and answered.parent_id else None,
    )
    post.store_parts()
    _count(comment, +1)
    if tweet.author.id != actor.id:
        # A block locks both members. So either it is seen here, or its job sees this comment.
        lock_members(actor.id)
        if is_block_between(actor.id, tweet.author.id):
            raise NotFound
    signals.comment_posted.send(
        Comment,
        comment=comment,
        parsed=post.parsed,
        parts=post.parts,
        tweet_author_id=tweet.author.id,
        answered_author_id=answered.author.id if answered and answered.author else None,
        is_followed=thread.is_followed,
    )
    return post.id


@transaction.atomic
def edit_comment(*, actor: Viewer, comment_id: int, changes: Changes) -> None:
    """A lock stops edits as it stops comments, or an argument could go on in them."""
    allow_write(actor, EDITS)
    comment = post_state.lock_own(Comment.objects.all(), comment_id, actor)
    selectors.get_comment(viewer=actor, comment_id=comment_id)
    if comment is None:
        raise Forbidden(_("Only its author can edit a comment."))
    rules = selectors.thread_rules(viewer=actor, tweet_id=comment.tweet_id)
    is_own_lock = not rules.locked_by_moderator and comment.tweet.author_id == actor.id
    if rules.locked and rules.refusal and not is_own_lock:
        raise Forbidden(rules.refusal)
    if edit := apply_edit(actor=actor, kind="comment", post=comment, changes=changes):
        signals.comment_edited.send(Comment, comment=comment, edit=edit)


@transaction.atomic
def delete_comment(*, actor: Viewer, comment_id: int) -> None:
    """Erase the actor's comment. Its replies stay, under a placeholder."""
    allow_write(actor, DELETIONS, reaches_others=False)
    comment = post_state.lock_own(Comment.objects.all(), comment_id, actor)
    if comment is None:
        selectors.get_comment(viewer=actor, comment_id=comment_id)
        raise Forbidden(_("Only its author can delete a comment."))
    _count(comment, post_state.blank(comment))
    signals.comment_deleted.send(Comment, comment_id=comment_id)


def remove_comment(*, comment_id: int) -> bool:
    """Hide a comment from everyone, as a moderator may. Says whether anything changed."""
    return _set_removed(comment_id, True)


def restore_comment(*, comment_id: int) -> bool:
    return _set_removed(comment_id, False)


@transaction.atomic
def set_comment_hidden(*, actor: Viewer, comment_id: int, hidden: bool) -> None:
    """Hide a comment under the actor's tweet from everyone, or show it again."""
    allow_write(actor, DELETIONS, reaches_others=False)
    try:
        comment = post_state.lock(Comment.objects.filter(tweet__author_id=actor.id), comment_id)
    except NotFound:
        selectors.get_comment(viewer=actor, comment_id=comment_id)
        raise Forbidden(_("Only the tweet's author can hide a comment.")) from None
    if not hidden and is_block_between(actor.id, comment.author_id):
        raise Conflict(_("It stays hidden for as long as one of you blocks the other."))
    if comment.hidden_by_block:  # From now on it is the actor's choice, which outlasts the block.
        post_state.change(comment, hidden_by_block=False)
    _count(comment, post_state.set_mark(comment, "hidden_at", hidden) or 0)


def set_thread_rules(
    *, actor: Viewer, tweet_id: int, comment_policy: str | None = None, locked: bool | None = None
) -> None:
    """Change who may comment under the actor's tweet. Comments already made stay."""
    allow_write(actor, DELETIONS, reaches_others=False)
    changes: dict[str, object] = {}
    if comment_policy is not None:
        changes["comment_policy"] = valid_policy(comment_policy)
    if locked is not None:
        changes["locked_by_author"] = locked
    Tweet.objects.filter(id=selectors.own_tweet_id(actor, tweet_id)).update(**changes)


def set_locked_by_moderator(*, tweet_id: int, locked: bool) -> bool:
    """Says whether anything changed."""
    tweet = Tweet.objects.filter(id=tweet_id, retweet_of=None, locked_by_moderator=not locked)
    return bool(tweet.update(locked_by_moderator=locked))


@transaction.atomic
def like_comment(*, actor: Viewer, comment_id: int) -> None:
    allow_write(actor, REACTIONS)
    comment = selectors.get_comment(viewer=actor, comment_id=comment_id)
    if reactions.LIKE.value(user=actor.id, comment=comment_id):
        counters.LIKES.add(comment_id, +1)
        _rescore_on_commit(comment_id)
        signals.comment_liked.send(
            CommentLike,
            user_id=actor.id,
            comment_id=comment_id,
            author_id=comment.author and comment.author.id,
        )


@transaction.atomic
def unlike_comment(*, actor: Viewer, comment_id: int) -> None:
    allow_write(actor, REACTIONS, reaches_others=False)
    like = CommentLike.objects.filter(user_id=actor.id, comment_id=comment_id)
    if delete_counted(like, counters.LIKES):
        _rescore_on_commit(comment_id)
        signals.comment_unliked.send(CommentLike, user_id=actor.id, comment_id=comment_id)


def _answerable(actor: Viewer, tweet_id: int, comment_id: int) -> CommentCard:
    comment = selectors.comments_by_id(viewer=actor, ids=[comment_id]).get(comment_id)
    if comment is None or comment.deleted or comment.tweet_id != tweet_id:
        raise Invalid("parent_id", _("The comment to answer was not found in this thread."))
    return comment


def _last_continuation_id(tweet: TweetCard) -> int | None:
    if not tweet.continuation_count:
        return None
    shown = Comment.objects.filter(LIVE, tweet_id=tweet.id, continues=True, hidden_at=None)
    return shown.order_by("id").values_list("id", flat=True).last()


@transaction.atomic
def _set_removed(comment_id: int, removed: bool) -> bool:
    comment = post_state.lock(Comment.objects.all(), comment_id)
    change = post_state.set_mark(comment, "removed_at", removed)
    _count(comment, change or 0)
    return change is not None


def _count(comment: Comment, change: int) -> None:
    if not comment.counted:
        return
    if comment.parent_id:
        counters.REPLIES.add(comment.parent_id, change)
    counters.COMMENTS.add(comment.tweet_id, change)
    counters.CONTINUATIONS.add(comment.tweet_id, change * comment.continues)
    counters.ANSWERS.add(comment.tweet_id, change * comment.is_answer)
    _rescore_on_commit(comment.root_id)


def _rescore_on_commit(comment_id: int) -> None:
    """It needs no job: a ranking that misses an update expires within the minute."""

    def rescore() -> None:
        if row := reactions.SCORE.row(id=comment_id):
            with suppress(RedisUnavailable):
                store.rescore(row.tweet_id, comment_id, row.score)

    transaction.on_commit(rescore, robust=True)
