"""What a message holds, and editing, deleting and finding it."""

import pytest

from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.follows.services import block, follow, set_protected
from apps.messaging import selectors, services
from apps.messaging.limits import MAX_MESSAGE_LENGTH
from apps.messaging.models import Message, MessageEntry
from apps.muting.services import mute_word
from apps.notifications.models import Notification
from apps.search.models import Entry, TagUse
from apps.tweets.models import Tweet
from apps.tweets.services import delete_tweet, retweet
from tests.factories import TweetFactory, fresh, member
from tests.helpers import all_ids, run_jobs
from tests.messaging.helpers import group, history, pair, say, write_to


@pytest.fixture
def ours(ana, ben):
    return pair(ana, ben)


def card(reader, message):
    return selectors.get_message(viewer=reader, message_id=message)


def test_the_text_has_a_limit_and_stays_text(ana, ben, ours):
    longest = say(ana, ours, "👩‍👩‍👧" * MAX_MESSAGE_LENGTH)
    assert card(ben, longest).text == "👩‍👩‍👧" * MAX_MESSAGE_LENGTH
    for text in ("", " ", "a\0", "x" * (MAX_MESSAGE_LENGTH + 1)):
        with pytest.raises(Invalid):
            say(ana, ours, text)
    with pytest.raises(Invalid, match="cannot have the field “poll”"):
        say(ana, ours, parts={"poll": {"options": ["a", "b"]}})
    html = card(ben, say(ana, ours, "<b> https://example.org")).html
    assert "&lt;b&gt;" in html
    assert 'href="https://example.org' in html


def test_nothing_public_follows_from_a_message(ana, ben, cai, ours):
    tweet = TweetFactory(actor=cai)
    run_jobs()

    def public():
        return [list(model.objects.values()) for model in (Tweet, Entry, TagUse, Notification)]

    before = public()
    say(ana, ours, "@cai #birds https://example.org", tweet_id=tweet)
    run_jobs()
    assert public() == before


def test_only_the_sender_edits_and_deletes(ana, ben, ours):
    hers = say(ana, ours, "Heron", parts={"warning": "Birds"})
    with pytest.raises(Forbidden):
        services.edit_message(actor=ben, message_id=hers, text="His")
    with pytest.raises(Forbidden):
        services.delete_message(actor=ben, message_id=hers)
    services.edit_message(actor=ana, message_id=hers, text="Heron")
    assert card(ben, hers).edited_at is None
    services.edit_message(actor=ana, message_id=hers, text="Egret")
    edited = card(ben, hers)
    assert (edited.text, edited.warning, bool(edited.edited_at)) == ("Egret", "Birds", True)
    services.delete_message(actor=ana, message_id=hers)
    [blank] = selectors.messages(viewer=ben, conversation_id=ours).results
    assert (blank.deleted, blank.text, blank.html, blank.warning) == (True, "", "", "")
    assert not MessageEntry.objects.exists()
    with pytest.raises(NotFound):
        services.edit_message(actor=ana, message_id=hers, text="Back")


def test_a_line_about_a_group_cannot_be_changed(ana, ben):
    group(ana, ben)
    with pytest.raises(Forbidden):
        services.delete_message(actor=ana, message_id=Message.objects.get().id)


def test_a_repeat_stores_one_even_if_the_sender_is_refused_by_then(ana, ben, ours):
    first = say(ana, ours, idempotency_key="k")
    block(actor=ben, user_id=ana.id)
    assert say(ana, ours, idempotency_key="k") == first
    assert selectors.sent_with_key(viewer=ana, key="k").id == first
    assert selectors.sent_with_key(viewer=ben, key="k") is None
    with pytest.raises(Conflict):
        say(ana, ours, "Another", idempotency_key="k")
    assert history(ben, ours) == ["Hello"]


def test_each_reader_sees_a_shared_tweet_only_if_they_may(ana, ben, cai):
    author = member("author")
    tweet = TweetFactory(actor=author)
    retweet(actor=ana, tweet_id=tweet)
    for follower in (ana, ben):
        follow(actor=follower, user_id=author.id)
    set_protected(actor=author, protected=True)
    ours = group(ana, ben, cai)
    shared = say(ana, ours, "", tweet_id=Tweet.objects.get(retweet_of=tweet).id)
    assert (card(ben, shared).tweet.id, card(ben, shared).tweet_hidden) == (tweet, False)
    assert (card(cai, shared).tweet, card(cai, shared).tweet_hidden) == (None, True)
    with pytest.raises(Invalid, match="not found"):
        say(cai, ours, tweet_id=tweet)
    delete_tweet(actor=author, tweet_id=tweet)
    assert (card(ben, shared).tweet, card(ben, shared).tweet_hidden) == (None, True)


def test_muted_words_do_not_apply(ana, ben, ours):
    mute_word(actor=ben, text="heron")
    say(ana, ours, "heron")
    assert history(fresh(ben), ours) == ["heron"]


def found(reader, query, **more):
    return all_ids(selectors.search, viewer=reader, query=query, limit=2, **more)


def test_search_finds_word_forms_in_ones_own_conversations(ana, ben, cai, ours):
    texts = ["Grey herons nest", "A heron, grey", "Schöne Grüße, café", "東京に行く", "heron"]
    ids = [say(ana, ours, text) for text in texts]
    elsewhere = write_to(ana, cai, "heron")
    for query, places in {
        "HERON": [4, 1, 0],
        "grey heron": [1, 0],
        '"grey herons"': [0],
        "schoene cafe": [2],
        "東京": [3],
        "egret": [],
        "' & | ! \\ (": [],
    }.items():
        assert found(ben, query) == [ids[place] for place in places], query
    assert (len(found(ana, "heron")), len(found(ana, "heron", conversation_id=elsewhere))) == (4, 1)
    assert found(ben, "heron", conversation_id=elsewhere) == []
    services.edit_message(actor=ana, message_id=ids[0], text="Egrets")
    services.delete_message(actor=ana, message_id=ids[1])
    assert (found(ben, "heron"), found(ben, "egret")) == ([ids[4]], [ids[0]])
    for query in ("", "a\0", "x" * 401, "a " * 61):
        with pytest.raises(Invalid):
            found(ben, query)
