"""The one way from tweets' ids to cards.

Every list finds candidates in its own way, and has them checked and loaded here, in the same
statement. So a delete, a block or a suspension holds on the very next read, on every surface.
"""

from collections.abc import Callable, Container
from typing import Any, Final

from apps.accounts.card_urls import CardUrls
from apps.accounts.cards import Author, author_card
from apps.accounts.viewers import Viewer
from apps.core.ids import time_of
from apps.core.paging import Page, PageRequest
from apps.core.url_templates import url_template
from apps.muting.models import Context
from apps.muting.paging import MOST_PASSED_OVER
from apps.muting.rules import rules_of
from apps.tweets import muting, parts
from apps.tweets.cards import TweetCard
from apps.tweets.queries.feed import TweetRecord, feed_query

# One candidate beyond the page shows that there is more, and three others spare most pages that
# meet a hidden tweet a second statement.
SPARE_CANDIDATES: Final = 4
MOST_CANDIDATES: Final = 1000

# Each candidate's position, and its card unless it is hidden; the highest position first.
Batch = list[tuple[int, TweetCard | None]]


class _Thinned(Batch):
    """A batch from which the viewer's muted words and hidden retweets have taken cards."""

    muted_count = 0


class Feed:
    """A list of tweets.

    `source` is a query for `(position, id)`: the `$count` highest positions that are below
    `$before` and above `$since`, whoever may see them. Fewer than `$count` means that it has ended.

    `without_muted` leaves out muted members. `context` says which muted words hide a tweet, and is
    then `PUBLIC` unless it is given. With neither, muted words only fold, as they do in a thread.
    """

    def __init__(
        self, source: str, *, without_muted: bool = False, context: Context | None = None
    ) -> None:
        self.query = feed_query(source, without_muted=without_muted)
        self.context = context or (Context.PUBLIC if without_muted else None)

    def batch(self, viewer: Viewer, **parameters: Any) -> Batch:
        batch = _assemble(viewer, self.query.rows(viewer=viewer.id, **parameters))
        return _with_muting(viewer, batch, self.context) if viewer.muting_version else batch

    def page(self, viewer: Viewer, page: PageRequest, **parameters: Any) -> Page[TweetCard]:
        def fetch(before: int, count: int) -> Batch:
            return self.batch(viewer, before=before, since=page.since_id, count=count, **parameters)

        return fill_page(page, fetch)


def fill_page(page: PageRequest, fetch: Callable[[int, int], Batch]) -> Page[TweetCard]:
    """Call `fetch(before, count)` until the page is full or the source has ended.

    A tweet is shown once a page, however many of the entries are retweets of it. A page that
    has passed over very many muted tweets ends there, with a cursor.
    """
    shown: dict[int, TweetCard] = {}
    cursor = before = page.before
    spare, passed_over = SPARE_CANDIDATES, 0
    count = page.limit + spare
    while True:
        batch = fetch(before, count)
        for position, card in batch:
            if card is None:
                continue
            if len(shown) == page.limit:
                return Page(list(shown.values()), str(cursor))
            shown.setdefault((card.retweet_of or card).id, card)
            cursor = position
        if len(batch) < count:
            return Page(list(shown.values()))
        passed_over += batch.muted_count if isinstance(batch, _Thinned) else 0
        if passed_over >= MOST_PASSED_OVER:
            return Page(list(shown.values()), str(batch[-1][0]))
        spare *= 4
        before, count = batch[-1][0], min(page.limit - len(shown) + spare, MOST_CANDIDATES)


def cards_by_id(viewer: Viewer, rows: list[TweetRecord]) -> dict[int, TweetCard]:
    """For the rows of a `feed_query` that has been run elsewhere."""
    return {card.id: card for _position, card in _assemble(viewer, rows) if card} if rows else {}


def without_senders(batch: Batch, sender_ids: Container[int]) -> Batch:
    """Take out what these members wrote or retweeted. It counts as muted."""
    thinned = batch if isinstance(batch, _Thinned) else _Thinned(batch)
    for place, (position, card) in enumerate(batch):
        if card and card.author.id in sender_ids:
            thinned[place] = position, None
            thinned.muted_count += 1
    return thinned


def _with_muting(viewer: Viewer, batch: Batch, context: Context | None) -> Batch:
    rules, thinned = rules_of(viewer), _Thinned(batch)
    for place, (position, card) in enumerate(batch):
        if card is None:
            continue
        if context is None:
            muting.mark(viewer, card, Context.THREAD, rules)
        elif not muting.keeps(viewer, card, context, rules):
            thinned[place] = position, None
            thinned.muted_count += 1
    return thinned


def _assemble(viewer: Viewer, rows: list[TweetRecord]) -> Batch:
    visible = {row.id: row for row in rows if row.id is not None}
    candidates = [(row.position, row.id) for row in rows if row.position is not None]
    candidates.sort(reverse=True)
    return [(position, _card(viewer.urls, visible, id_)) for position, id_ in candidates]


def _card(
    urls: CardUrls, visible: dict[int, TweetRecord], id_: int, *, with_quote: bool = True
) -> TweetCard | None:
    row = visible.get(id_)
    if row is None:
        return None
    author = author_card(urls, row)
    if row.retweet_of_id:
        original = _card(urls, visible, row.retweet_of_id)
        return original and _retweet_card(id_, author, original)
    card = TweetCard(
        id=id_,
        url=urls.origin + url_template("tweet", 2) % (author.username, id_),
        author=author,
        text=row.text,
        html=row.html,
        edited_at=row.edited_at,
        language=row.language,
        created_at=time_of(id_),
        like_count=row.like_count,
        retweet_count=row.retweet_count,
        comment_count=row.comment_count,
        liked=row.liked,
        retweeted=row.retweeted,
        bookmarked=row.bookmarked,
    )
    if row.comment_count:
        card.continuation_count, card.has_answer = row.continuation_count, row.answer_count > 0
    if row.parts:
        parts.fill(card, row.parts, urls, private=author.protected)
    if row.quote_id and with_quote:
        card.quote = _card(urls, visible, row.quote_id, with_quote=False)
        card.quote_hidden = card.quote is None
    return card


def _retweet_card(id_: int, author: Author, original: TweetCard) -> TweetCard:
    return TweetCard(
        id=id_,
        url=original.url,
        author=author,
        text="",
        html="",
        created_at=time_of(id_),
        like_count=original.like_count,
        retweet_count=original.retweet_count,
        comment_count=original.comment_count,
        liked=original.liked,
        retweeted=original.retweeted,
        bookmarked=original.bookmarked,
        continuation_count=original.continuation_count,
        has_answer=original.has_answer,
        retweet_of=original,
    )
