import pytest

from apps.comments.selectors import comments_by_id
from apps.tweets.selectors import get_tweet, pinned_tweet, tweets_by_id
from tests.factories import CommentFactory, TweetFactory


@pytest.mark.parametrize(
    ("action", "flag"), [("like", "liked"), ("retweet", "retweeted"), ("bookmark", "bookmarked")]
)
def test_a_button_sets_the_state_that_it_names(browse, ana, ben, action, flag):
    client, tweet_id = browse(ana), TweetFactory(actor=ben)
    for to in ("on", "on", "off", "off"):
        response = client.post(f"/tweets/{tweet_id}/{action}", {"to": to, "next": "/public"})
        assert response.url == f"/public#p{tweet_id}"
        assert getattr(get_tweet(viewer=ana, tweet_id=tweet_id), flag) == (to == "on")


def test_only_the_author_pins(browse, ana, ben):
    tweet_id = TweetFactory(actor=ana)
    assert browse(ben).post(f"/tweets/{tweet_id}/pin").status_code == 403
    browse(ana).post(f"/tweets/{tweet_id}/pin")
    assert pinned_tweet(viewer=ben, user_id=ana.id).id == tweet_id
    assert "Unpin" in browse(ana).get(f"/tweets/{tweet_id}/menu").text


@pytest.mark.parametrize(
    "target", ["https://example.com/", "//example.com", "/\\example.com", "/a\r\nb", "javascript:1"]
)
def test_a_redirect_stays_on_the_site(browse, ana, ben, target):
    assert (
        browse(ana).post(f"/people/{ben.id}/follow", {"next": target}).url
        == f"/#follow-list-{ben.id}"
    )


def test_a_visitors_press_leads_to_signing_in_and_back(browse, ana):
    response = browse().get(f"/tweets/{TweetFactory(actor=ana)}/like", {"next": "/@ana"})
    assert response.url == "/accounts/login/?next=/%40ana"


def test_deleting_asks_first_and_is_the_authors_alone(browse, ana, ben):
    tweet_id = TweetFactory(actor=ana)
    comment_id = CommentFactory(actor=ana, tweet_id=tweet_id)
    for kind, id_, find in (
        ("comments", comment_id, comments_by_id),
        ("tweets", tweet_id, tweets_by_id),
    ):
        path = f"/{kind}/{id_}/delete"
        assert "cannot be undone" in browse(ana).get(path).text
        assert browse(ben).post(path).status_code == 403
        assert find(viewer=ana, ids=[id_])
        assert "was deleted" in browse(ana).post(path, follow=True).text
        assert not find(viewer=ana, ids=[id_])
