import pytest

from tests.api.client import Api
from tests.helpers import at_once

KEY = {"Idempotency-Key": "one"}


def test_only_the_author_deletes_a_tweet(as_ana, as_ben, visitor):
    path = f"tweets/{as_ana.tweet('Brief')}/"
    assert visitor.get(path)["text"] == "Brief"
    as_ben.delete(path, 403)
    as_ana.delete(path)
    visitor.get(path, 404)


@pytest.mark.parametrize("kind", ["tweets", "comments"])
def test_a_repeated_key_creates_once(as_ana, as_ben, kind):
    path = "tweets/" if kind == "tweets" else f"tweets/{as_ben.tweet()}/comments/"
    first = as_ana.post(path, {"text": "Once"}, headers=KEY)
    assert as_ana.post(path, {"text": "Once"}, headers=KEY) == first
    as_ana.post(path, {"text": "Other"}, 409, headers=KEY)
    assert as_ben.post(path, {"text": "Once"}, headers=KEY)["id"] != first["id"]

    as_ana.delete(f"{kind}/{first['id']}/")
    as_ana.post(path, {"text": "Once"}, 410, headers=KEY)
    assert as_ana.all(f"users/ana/{kind}/") == []


def test_racing_repeats_all_get_the_one_tweet(ana):
    clients = [Api(ana) for _ in range(4)]
    answers = at_once(*(lambda c=c: c.post("tweets/", {"text": "A"}, headers=KEY) for c in clients))
    assert [answer["id"] for answer in answers] == clients[0].all("users/ana/tweets/") * 4


def test_the_same_text_without_a_key_is_another_tweet(as_ana):
    assert as_ana.tweet("Again") != as_ana.tweet("Again")


@pytest.mark.parametrize(
    ("relation", "flag", "listed_at", "field"),
    [
        ("like", "liked", "tweets/{}/likes/", "username"),
        ("retweet", "retweeted", "tweets/{}/retweets/", "username"),
        ("bookmark", "bookmarked", "bookmarks/", "text"),
    ],
)
def test_a_reaction_can_be_repeated_and_undone(as_ana, as_ben, relation, flag, listed_at, field):
    tweet = as_ana.tweet("For you")
    path, listed_at = f"tweets/{tweet}/", listed_at.format(tweet)
    as_ben.put(f"{path}{relation}/"), as_ben.put(f"{path}{relation}/")
    assert (as_ben.get(path)[flag], as_ana.get(path)[flag]) == (True, False)
    assert as_ben.all(listed_at, field) == ["ben" if field == "username" else "For you"]
    as_ben.delete(f"{path}{relation}/"), as_ben.delete(f"{path}{relation}/")
    assert (as_ben.get(path)[flag], as_ben.all(listed_at)) == (False, [])


def test_retweets_and_quotes_carry_the_original(as_ana, as_ben):
    original = as_ana.tweet()
    as_ben.put(f"tweets/{original}/retweet/")
    quote = as_ben.tweet("Look", quote_id=original)
    quoting, retweet = as_ben.get("users/ben/tweets/")["results"]
    assert quoting["quote"]["id"] == retweet["retweet_of"]["id"] == original != retweet["id"]
    assert retweet["author"]["username"] == "ben"

    as_ana.delete(f"tweets/{original}/")
    [left] = as_ben.get("users/ben/tweets/")["results"]
    assert (left["id"], left["quote"], left["quote_hidden"]) == (quote, None, True)


def test_pinning(as_ana, as_ben, visitor):
    tweet = as_ana.tweet()
    as_ben.put(f"tweets/{tweet}/pin/", status=403)
    as_ana.put(f"tweets/{tweet}/pin/")
    assert visitor.get("users/ana/pinned/")["id"] == tweet
    as_ana.delete(f"tweets/{tweet}/pin/")
    visitor.get("users/ana/pinned/", 404)


def test_a_form_posts_too(as_ana):
    body = f"text=Caf%C3%A9&quote_id={as_ana.tweet('Quoted')}".encode()
    tweet = as_ana.post("tweets/", body, content_type="application/x-www-form-urlencoded")
    assert (tweet["text"], tweet["quote"]["text"]) == ("Café", "Quoted")
