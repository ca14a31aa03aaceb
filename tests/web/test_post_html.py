"""Cards are drawn without a template's automatic escaping, so each of their fields is tried."""

from datetime import UTC, datetime
from itertools import product

import pytest
from lxml import html
from msgspec.structs import fields, replace

from apps.accounts.cards import Author
from apps.comments.cards import CommentCard, Focus
from apps.muting.cards import Muted
from apps.tweets.cards import TweetCard
from apps.tweets.parts.images import ImageCard
from apps.web import post_html
from apps.web.part_html import image_preload

MARKUP = "\"'><script x='"
NOW = datetime.now(UTC)
# Roost makes these itself: from ids, files' names and usernames, or by escaping a post's text.
MADE_BY_ROOST = {"url", "avatar_url", "html"}


def hostile(card_type, **given):
    """A card with markup in every field that is text, including any that it gains later."""
    values = {}
    for field in fields(card_type):
        if field.type in (str, str | None):
            values[field.name] = "/plain" if field.name in MADE_BY_ROOST else MARKUP
        elif field.required:
            values[field.name] = {int: 1, bool: False, datetime: NOW}.get(field.type)
    return card_type(**values | given)


def assert_is_all_text(drawn):
    page = html.fragment_fromstring(drawn, create_parent=True)
    assert MARKUP in page.text_content()
    assert not page.xpath("//script | //*[@x]")
    assert "<script" not in drawn


@pytest.fixture(params=product(["", MARKUP], [None, Muted([MARKUP], "fold")]), ids=range(4))
def shared(request):
    warning, muted = request.param
    author = hostile(Author, protected=True, bot=True)
    return {"author": author, "warning": warning, "muted": muted, "edited_at": NOW}


def test_a_tweets_fields_stay_text(shared):
    tweet = hostile(TweetCard, **shared, continuation_count=1)
    others = [
        replace(tweet, **change)
        for change in ({"quote": tweet}, {"retweet_of": tweet}, {"followed_tags": [MARKUP]})
    ]
    assert_is_all_text(post_html.tweet_cards([tweet, *others]))
    assert_is_all_text(post_html.lead_tweet(tweet, facts=MARKUP, follow=MARKUP))
    assert_is_all_text(post_html.behind_warning(MARKUP, MARKUP, MARKUP))


def test_a_comments_fields_stay_text(shared):
    reply = hostile(CommentCard, **shared, deleted=False, parent_id=1, reply_to_id=2)
    root = replace(reply, replies=[reply], is_answer=True)
    assert_is_all_text(post_html.comment_cards([reply], alone=True))
    assert_is_all_text(post_html.comment_branches([root], focus=Focus(1, root, True, MARKUP)))


def test_only_an_image_that_shows_at_once_is_preloaded():
    plain = hostile(TweetCard, warning="")
    photo = replace(plain, images=[ImageCard(1, "/full", "/small", 8, 6, "", "/half 4w", None)])
    link = html.fragment_fromstring(image_preload([plain, replace(plain, retweet_of=photo)]))
    assert (link.get("href"), link.get("imagesrcset")) == ("/small", "/half 4w")
    covered = [replace(photo, sensitive=True), replace(photo, warning="Herons eating")]
    assert not image_preload([*covered, plain, photo])
