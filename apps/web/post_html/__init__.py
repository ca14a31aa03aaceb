"""Draws tweets and comments. Templates call these functions, which are among their globals.

A list is most of a page's work, and Jinja takes three times as long over one. A cache of drawn
cards would gain little more, and would lose far more at each miss.

Whatever a member wrote must pass `escape`, and so must a translation. A post's `html` is escaped
when it is stored, and Roost makes its files' addresses itself.
"""

from collections.abc import Iterable

from markupsafe import Markup, escape

from apps.comments.cards import CommentCard, Focus
from apps.core.languages import per_language
from apps.posts.selectors import PostCard
from apps.tweets.cards import TweetCard
from apps.web.post_html.comments import CommentHtml
from apps.web.post_html.tweets import TweetHtml


@per_language()
def _tweets() -> TweetHtml:
    return TweetHtml()


@per_language()
def _comments() -> CommentHtml:
    return CommentHtml()


def tweet_cards(entries: Iterable[TweetCard], *, pinned: bool = False) -> Markup:
    card = _tweets().card
    return Markup("".join([card(entry, pinned=pinned) for entry in entries]))


def lead_tweet(card: TweetCard, *, facts: str, follow: str) -> Markup:
    """At the head of its own page. `facts` go above its buttons, and `follow` in its byline."""
    return Markup(_tweets().card(card, kind="lead", facts=escape(facts), follow=escape(follow)))


def quoted_tweet(card: TweetCard | None) -> Markup:
    return Markup(_tweets().quoted(card))


def comment_cards(
    cards: Iterable[CommentCard], *, alone: bool = False, closed: bool = False
) -> Markup:
    """`alone` is for comments away from their thread. `closed` is for a thread that takes none."""
    draw = _comments().card
    return Markup("".join([draw(card, alone=alone, closed=closed) for card in cards]))


def comment_branches(
    roots: Iterable[CommentCard], *, focus: Focus | None = None, closed: bool = False
) -> Markup:
    """Top-level comments with their replies. `focus` opens its own branch at one of them."""
    branch = _comments().branch
    return Markup("".join([branch(root, focus, closed=closed) for root in roots]))


def comment_placeholder(comment_id: int) -> Markup:
    return Markup(_comments().placeholder(comment_id))


def post_content(card: PostCard) -> Markup:
    """Its text and its parts, folded if it has a warning or a muted word."""
    return Markup(_tweets().content(card))


def behind_warning(content: str, warning: str, language: str | None) -> Markup:
    return Markup(_tweets().warned(escape(content), escape(warning), escape(language or "")))
