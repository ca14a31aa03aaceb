"""What following a tag does beside Home's pages, which `test_exactness` checks."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.follows import services as follows
from apps.streams.models import Event
from apps.streams.services import forget_old_events
from apps.timelines import followed_tags
from apps.timelines.highlights import highlights
from apps.timelines.queries.tagged import SCANNED_PER_TAG
from apps.tweets import services as tweets
from apps.tweets.services.editing import Changes
from tests.api.client import Api
from tests.factories import CommentFactory, TweetFactory, fresh, member
from tests.moderation.helpers import signed_in
from tests.streams.clients import Poller


def test_home_its_pill_and_its_stream_agree(ana, ben, cai):
    api, stream = Api(ana), Poller(ana)
    follows.follow(actor=ana, user_id=ben.id)
    for tag in ("%C3%89t%C3%A9", "ete", "%23Herons"):
        api.put(f"tags/{tag}/follow/")
    assert [each["name"] for each in api.get("followed-tags/")["results"]] == ["Herons", "Été"]

    both = TweetFactory(actor=cai, text="#ÉTÉ #other #herons #Herons")
    followed = TweetFactory(actor=ben, text="#herons")
    untagged = TweetFactory(actor=cai, text="example.org/#herons #heronsandmore")
    CommentFactory(actor=cai, tweet_id=untagged, text="#herons")
    home = api.get("timelines/home/")["results"]
    marks = [(each["id"], each["followed_tags"]) for each in home]
    assert marks == [(followed, []), (both, ["ÉTÉ", "Herons"])]
    assert [event.data for event in stream() if event.name == "tweet"] == home[::-1]
    assert api.get("timelines/home/newer/?since_id=1") == {"count": 2}
    assert signed_in(ana).get("/").text.count("You follow <bdi>#ÉTÉ</bdi>") == 1
    with CaptureQueriesContext(connection) as statements:
        api.get("timelines/home/")
    assert len(statements) == 2

    tweets.delete_tweet(actor=cai, tweet_id=both)
    assert stream.ids() == [("delete", both)]
    follows.mute(actor=ana, user_id=cai.id)
    TweetFactory(actor=cai, text="#herons")
    assert stream() == []
    follows.unmute(actor=ana, user_id=cai.id)
    api.delete("tags/HERONS/follow/")
    TweetFactory(actor=cai, text="#herons")
    assert (stream(), api.get("timelines/home/")["results"]) == ([], home[:1])


def test_a_quiet_tag_is_found_behind_any_number_of_others(ana, ben):
    api = Api(ana)
    api.put("tags/herons/follow/")
    quiet = TweetFactory(actor=ben, text="#herons")
    for _ in range(SCANNED_PER_TAG + 2):
        assert [each["id"] for each in api.get("timelines/home/")["results"]] == [quiet]
        TweetFactory(actor=ben, text="#other")


def test_a_tags_readers_hear_of_changes_to_its_tweets_and_to_no_others(ana, ben):
    followed_tags.follow_tags(actor=ana, tags=["herons"])
    edited, deleted = TweetFactory.create_batch(2, actor=ben, text="#Herons")
    unrelated = TweetFactory(actor=ben, text="#egrets")
    home, tag = Poller(ana), Poller(ana, "/api/v1/streaming/hashtag", tag="herons")
    tweets.edit_tweet(actor=ben, tweet_id=edited, changes=Changes(text="No tag"))
    for id_ in (unrelated, deleted):
        tweets.delete_tweet(actor=ben, tweet_id=id_)
    assert home.ids() == [("edit", edited), ("delete", deleted)]
    assert [event.name for event in tag()] == ["status.update", "delete"]
    Event.objects.update(created_at=timezone.now() - timedelta(days=1))
    forget_old_events()
    assert Event.objects.get().former_tags is None


def test_highlights_have_the_tags_tweets_at_half_their_worth(ana, ben, cai):
    follows.follow(actor=ana, user_id=ben.id)
    followed_tags.follow_tags(actor=ana, tags=["herons", "egrets"])
    followed, tagged = (TweetFactory(actor=each, text="#Herons #egrets") for each in (ben, cai))
    TweetFactory(actor=cai), TweetFactory(actor=member(protected=True), text="#herons")
    last = TweetFactory(actor=ana, text="#herons")

    def best():
        cards = highlights(viewer=fresh(ana), after_id=0, up_to_id=last, limit=9)
        return [((card.retweet_of or card).id, list(card.followed_tags)) for card in cards]

    assert best() == [(followed, []), (tagged, ["Herons", "egrets"])]
    tweets.retweet(actor=ben, tweet_id=tagged)
    last = TweetFactory(actor=ana)
    assert best() == [(tagged, []), (followed, [])]


def test_only_a_tag_can_be_followed_and_only_so_many(ana, monkeypatch):
    api = Api(ana)
    for wrong in ("two%20words", "2027", "%23", "a%00b", "x" * 101, "a,b", "%23%23a"):
        assert "one word" in str(api.put(f"tags/{wrong}/follow/", status=400))
    monkeypatch.setattr(followed_tags, "MAX_FOLLOWED_TAGS", 1)
    for _ in range(2):
        api.put("tags/one/follow/")
    assert "1 tag at most" in str(api.put("tags/two/follow/", status=400))
