from collections.abc import Collection
from functools import partial
from typing import Final

from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer
from apps.comments import loader
from apps.comments.cards import INLINE_REPLIES, CommentCard, Focus, ThreadRules
from apps.comments.muting import blanked_if_hidden, unmuted_branches, unmuted_page
from apps.comments.queries import lists, threads
from apps.comments.queries.rows import CommentRecord
from apps.comments.top_level import SORTS, Thread, top_level_page
from apps.core.db.sql import Query, int_array
from apps.core.errors import Forbidden, NotFound
from apps.core.inputs import one_of
from apps.core.paging import FIRST_PAGE, Page, PageRequest
from apps.follows.cards import FollowCard
from apps.follows.selectors import can_see_tweets
from apps.muting.models import Context
from apps.tweets.cards import TweetCard
from apps.tweets.models import CommentPolicy
from apps.tweets.muting import is_hidden
from apps.tweets.selectors import get_original

# Read at once. The longest threads on X have a few hundred.
MOST_CONTINUATIONS: Final = 200


def thread(
    *, viewer: Viewer, tweet_id: int, sort: str = "top", page: PageRequest = FIRST_PAGE
) -> Page[CommentCard]:
    """A page of a tweet's top-level comments, each with its first replies."""
    row = threads.THREAD.row(viewer=viewer.id, tweet=tweet_id)
    if row is None:
        raise NotFound
    return _top_level(viewer, row, sort, page)


def thread_under(
    *, viewer: Viewer, tweet: TweetCard, sort: str, page: PageRequest
) -> Page[CommentCard]:
    """`thread` for a reader who has the tweet's card, and so has been let see it.

    The first page has the author's continuations on top of its limit.
    """
    original = tweet.retweet_of or tweet
    if original.continuation_count and not page.cursor:
        page = PageRequest(limit=page.limit + min(original.continuation_count, MOST_CONTINUATIONS))
    return _top_level(viewer, original, sort, page)


def _top_level(viewer: Viewer, thread: Thread, sort: str, page: PageRequest) -> Page[CommentCard]:
    one_of("sort", sort, SORTS)
    if not thread.comment_count:
        return Page([])
    result = unmuted_branches(viewer, partial(top_level_page, viewer, thread, sort), page)
    _add_first_replies(viewer, result.results)
    return result


def answer_under(*, viewer: Viewer, tweet: TweetCard) -> CommentCard | None:
    """The comment that the tweet's author has pinned, if the viewer may see it."""
    row = lists.ANSWER.row(viewer=viewer.id, of=tweet.id) if tweet.has_answer else None
    card = loader.card(viewer, row) if row else None
    return card if card and not is_hidden(card) else None


def continuations_around(
    *, viewer: Viewer, continuation: CommentCard
) -> tuple[list[CommentCard], list[CommentCard]]:
    """Those before it and those after it, each in order. The caller has been let see it."""
    earlier, later = (
        _page(query, viewer, continuation.tweet_id, continuation.id, MOST_CONTINUATIONS).results
        for query in (lists.EARLIER_CONTINUATIONS, lists.LATER_CONTINUATIONS)
    )
    return earlier[::-1], [card for card in later if not card.deleted]


def comments_by_id(*, viewer: Viewer, ids: Collection[int]) -> dict[int, CommentCard]:
    """The cards of those that the viewer may see, and of those that stay as placeholders."""
    rows = lists.BY_IDS.rows(viewer=viewer.id, ids=int_array(ids)) if ids else []
    return {row.id: loader.card(viewer, row) for row in rows}


def get_comment(*, viewer: Viewer, comment_id: int, or_placeholder: bool = False) -> CommentCard:
    card = comments_by_id(viewer=viewer, ids=[comment_id]).get(comment_id)
    if card is None or (card.deleted and not or_placeholder):
        raise NotFound
    return card


def replies(
    *, viewer: Viewer, comment_id: int, page: PageRequest = FIRST_PAGE
) -> Page[CommentCard]:
    """A top-level comment's replies, oldest first. A reply's id is a cursor into them."""
    get_comment(viewer=viewer, comment_id=comment_id, or_placeholder=True)
    return _page(lists.LATER_REPLIES, viewer, comment_id, page.after, page.limit)


def comments_after(
    *, viewer: Viewer, tweet_id: int, root_ids: Collection[int], after: int
) -> Page[CommentCard]:
    """What an open thread lacks, oldest first: top-level comments, and replies to `root_ids`."""
    roots = int_array(root_ids)

    def read(page: PageRequest) -> Page[CommentCard]:
        rows = lists.ARRIVED.rows(
            viewer=viewer.id, of=tweet_id, roots=roots, start=page.after, count=page.limit + 1
        )
        return loader.page_by_id(viewer, rows, page.limit)

    page = unmuted_branches(viewer, read, PageRequest(str(after)))
    _add_first_replies(viewer, page.results)
    return page


def focus(*, viewer: Viewer, comment_id: int) -> Focus:
    """Open a thread at one comment. It takes the same few statements however deep that lies."""
    target = root = get_comment(viewer=viewer, comment_id=comment_id, or_placeholder=True)
    earlier: Page[CommentCard] = Page([])
    if target.parent_id:
        root = get_comment(viewer=viewer, comment_id=target.root_id, or_placeholder=True)
        root = blanked_if_hidden(root)
        earlier = _page(lists.EARLIER_REPLIES, viewer, root.id, target.id, INLINE_REPLIES)
    start = target.id - 1 if target.parent_id else 0
    later = _page(lists.LATER_REPLIES, viewer, root.id, start, FIRST_PAGE.limit)
    opened = [target] if target.parent_id and is_hidden(target) else []  # It was asked for.
    root.replies = [*reversed(earlier.results), *opened, *later.results]
    return Focus(comment_id, root, earlier.cursor is not None, later.cursor)


def user_comments(
    *, viewer: Viewer, user_id: int, page: PageRequest = FIRST_PAGE
) -> Page[CommentCard]:
    if not can_see_tweets(viewer=viewer, user_id=user_id):
        return Page([])
    return _page(lists.BY_AUTHOR, viewer, user_id, page.before, page.limit, Context.ACCOUNT)


def hidden_comments(
    *, viewer: Viewer, tweet_id: int, page: PageRequest = FIRST_PAGE
) -> Page[CommentCard]:
    """The comments that the viewer has hidden under a tweet of their own."""
    return _page(
        lists.HIDDEN, viewer, own_tweet_id(viewer, tweet_id), page.before, page.limit, None
    )


def thread_rules(*, viewer: Viewer, tweet_id: int) -> ThreadRules:
    """Who may comment under a tweet that the caller has already found visible."""
    return rules_from(threads.RULES.rows(viewer=viewer.id, tweet=tweet_id)[0])


def thread_head(*, viewer: Viewer, tweet: TweetCard) -> tuple[ThreadRules | None, FollowCard]:
    """`thread_rules` and the author's follow button, in one statement. A visitor needs none."""
    author = tweet.author
    if not viewer.is_authenticated:
        return None, FollowCard(author.id, author.username)
    [row] = threads.HEAD.rows(viewer=viewer.id, tweet=tweet.id)
    button = FollowCard(author.id, author.username, row.following, row.requested, row.followed_by)
    return rules_from(row), button


def rules_from(row: threads.RulesRecord) -> ThreadRules:
    refusal = None
    if row.locked_by_moderator:
        refusal = _("A moderator has locked this thread.")
    elif row.locked_by_author:
        refusal = _("The author has locked this thread.")
    elif not row.admits_viewer and row.comment_policy == CommentPolicy.FOLLOWING:
        refusal = _("Only people whom the author follows can comment.")
    elif not row.admits_viewer:
        refusal = _("Only people mentioned in the tweet can comment.")
    return ThreadRules(
        comment_policy=row.comment_policy,
        locked=row.locked_by_author or row.locked_by_moderator,
        locked_by_moderator=row.locked_by_moderator,
        refusal=refusal,
    )


def thread_id(*, viewer: Viewer, tweet_id: int) -> int:
    """The id of the tweet that starts a visible thread: for a retweet, its original's."""
    row = threads.THREAD.row(viewer=viewer.id, tweet=tweet_id)
    if row is None:
        raise NotFound
    return row.id


def own_tweet_id(viewer: Viewer, tweet_id: int) -> int:
    tweet = get_original(viewer=viewer, tweet_id=tweet_id)
    if tweet.author.id != viewer.id:
        raise Forbidden(_("Only the tweet's author can do this."))
    return tweet.id


def _page(
    query: Query[CommentRecord],
    viewer: Viewer,
    of: int,
    start: int,
    limit: int,
    context: Context | None = Context.THREAD,
) -> Page[CommentCard]:
    """Without a `context`, muted words only fold."""

    def read(page: PageRequest) -> Page[CommentCard]:
        at = page.after if page.cursor else start
        rows = query.rows(viewer=viewer.id, of=of, count=page.limit + 1, start=at)
        return loader.page_by_id(viewer, rows, page.limit)

    first = PageRequest(limit=limit)
    return unmuted_page(viewer, read, first, context) if context else read(first)


def _add_first_replies(viewer: Viewer, cards: list[CommentCard]) -> None:
    roots = {card.id: card for card in cards if card.reply_count}
    if roots:
        authors = " ".join(root.author.username if root.author else "-" for root in roots.values())
        rows = lists.FIRST_REPLIES.rows(viewer=viewer.id, roots=int_array(roots), authors=authors)
        for row in rows:
            roots[row.root_id].replies.append(loader.card(viewer, row))
    for root in roots.values() if viewer.muting_version else ():
        if any(map(is_hidden, root.replies)):
            root.replies = _page(lists.LATER_REPLIES, viewer, root.id, 0, INLINE_REPLIES).results
