import html
import re

import pytest
from django.utils.html import strip_tags

from apps.comments.selectors import comments_by_id
from apps.follows.services import follow
from apps.notifications.selectors import unread_count
from apps.tweets.services import like_tweet
from tests.factories import CommentFactory, TweetFactory, member


@pytest.mark.parametrize(
    ("count", "sentence"),
    [(1, "Fan 0 liked"), (2, "Fan 1 and Fan 0 liked"), (13, "Fan 12 and 12 others liked")],
)
def test_likes_are_grouped(browse, ana, count, sentence):
    tweet_id = TweetFactory(actor=ana)
    for number in range(count):
        like_tweet(actor=member(display_name=f"Fan {number}"), tweet_id=tweet_id)
    assert f"{sentence} your tweet" in strip_tags(browse(ana).get("/notifications").text)


def test_a_name_is_isolated_text_and_the_link_is_the_comments(browse, ana):
    author = member(display_name="<i>%(who)s")
    comment_id = CommentFactory(actor=author, tweet_id=TweetFactory(actor=ana))
    page = browse(ana).get("/notifications").text
    assert "<bdi>&lt;i&gt;%(who)s</bdi></a> commented on your tweet" in page
    assert f'href="{comments_by_id(viewer=ana, ids=[comment_id])[comment_id].url}"' in page


def test_only_what_was_shown_is_marked_read(browse, ana, ben, cai):
    follow(actor=ben, user_id=ana.id)
    client = browse(ana)
    shown = re.search(r'name="up_to_id" value="(\d+)"', client.get("/notifications").text)[1]
    assert unread_count(viewer=ana) == 1
    TweetFactory(actor=cai, text="Hello @ana")
    assert client.get(f"/notifications/read?up_to_id={shown}").status_code == 405
    assert client.post("/notifications/read", {"up_to_id": "9" * 30}).status_code == 400
    page = client.post("/notifications/read", {"up_to_id": shown}, follow=True).text
    assert re.findall(r"of-(\w+) unread", page) == ["mention"]


def test_later_pages_still_show_what_was_new(browse, ana, ben):
    newest = TweetFactory.create_batch(21, actor=ben, text="Hello @ana")[-1]
    client = browse(ana)
    more = html.unescape(re.search(r'next" href="([^"]+)"', client.get("/notifications").text)[1])
    client.post("/notifications/read", {"up_to_id": 2 * newest})
    assert unread_count(viewer=ana) == 0
    assert client.get(f"/notifications{more}").text.count("of-mention unread") == 1


@pytest.mark.parametrize("count", [1, 20])
def test_budget(browse, ana, ben, count, django_assert_num_queries):
    for _ in range(count):
        tweet_id = TweetFactory(actor=ana)
        like_tweet(actor=ben, tweet_id=tweet_id)
        CommentFactory(actor=ben, tweet_id=tweet_id)
    client = browse(ana)
    with django_assert_num_queries(6):
        page = client.get("/notifications").text
    assert page.count("<article") == min(2 * count, 20)
    assert ('rel="next"' in page) == (count == 20)
