import pytest

from apps.accounts.models import User
from apps.core import idempotency
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.models import IdempotencyKey
from apps.follows.services import block, follow, set_protected
from apps.tweets import selectors, services
from apps.tweets.models import Tweet
from tests.factories import TweetFactory, member
from tests.helpers import all_ids, pages, wrong_counts


def card(viewer, tweet_id):
    return selectors.get_tweet(viewer=viewer, tweet_id=tweet_id)


def test_an_id_tells_its_time_and_fits_a_double(ana):
    tweet = card(ana, TweetFactory(actor=ana))
    assert tweet.id < 2**53
    assert abs((tweet.created_at - User.objects.get().date_joined).total_seconds()) < 600


def test_a_mention_stays_with_the_member_and_not_the_handle(ana, ben):
    tweet_id = TweetFactory(actor=ana, text="Hello @BEN and @nobody")
    assert Tweet.objects.get().mention_ids == [ben.id]
    assert f'href="/@BEN?u={ben.id}"' in card(ana, tweet_id).html
    assert card(ana, tweet_id).html.endswith("</a> and @nobody")


def test_repeats_are_found_by_key_for_a_day_and_never_by_text(ana, ben):
    first = TweetFactory(actor=ana, text="Same", idempotency_key="k")
    assert TweetFactory(actor=ana, text="Same", idempotency_key="k") == first
    assert TweetFactory(actor=ana, text="Same") != first
    assert TweetFactory(actor=ben, text="Same", idempotency_key="k") != first
    with pytest.raises(Conflict):
        TweetFactory(actor=ana, text="Other", idempotency_key="k")

    IdempotencyKey.objects.update(created_id=1)
    assert TweetFactory(actor=ana, text="Other", idempotency_key="k") != first
    idempotency.forget_expired_keys()
    assert IdempotencyKey.objects.get().user_id == ana.id


def test_a_refused_tweet_does_not_spend_its_key(ana):
    with pytest.raises(Invalid):
        TweetFactory(actor=ana, text="Hi", quote_id=1, idempotency_key="k")
    assert card(ana, TweetFactory(actor=ana, text="Hi", idempotency_key="k")).text == "Hi"


def test_deleting_erases_and_only_the_author_may(ana, ben):
    tweet_id = TweetFactory(actor=ana)
    with pytest.raises(Forbidden):
        services.delete_tweet(actor=ben, tweet_id=tweet_id)
    services.delete_tweet(actor=ana, tweet_id=tweet_id)
    assert list(Tweet.objects.values_list("text", "html")) == [("", "")]
    with pytest.raises(NotFound):
        services.delete_tweet(actor=ana, tweet_id=tweet_id)
    assert not wrong_counts()


def test_a_removal_can_be_undone_but_not_after_a_deletion(ana):
    tweet_id = TweetFactory(actor=ana, text="Kept")
    assert [services.remove_tweet(tweet_id=tweet_id) for _ in range(2)] == [True, False]
    with pytest.raises(NotFound):
        card(ana, tweet_id)
    services.restore_tweet(tweet_id=tweet_id)
    assert card(ana, tweet_id).text == "Kept"
    services.remove_tweet(tweet_id=tweet_id)
    services.delete_tweet(actor=ana, tweet_id=tweet_id)
    with pytest.raises(NotFound):
        services.restore_tweet(tweet_id=tweet_id)
    assert not wrong_counts()


def test_acting_on_a_retweet_acts_on_the_original(ana, ben, cai):
    tweet_id = TweetFactory(actor=ana)
    services.retweet(actor=ben, tweet_id=tweet_id)
    [retweet_id] = all_ids(selectors.user_timeline, viewer=cai, user_id=ben.id)
    for react in (services.like_tweet, services.retweet, services.bookmark_tweet):
        react(actor=cai, tweet_id=retweet_id)
    original = card(cai, retweet_id).retweet_of
    assert (original.id, original.like_count, original.retweet_count) == (tweet_id, 1, 2)
    assert (original.liked, original.retweeted, original.bookmarked) == (True, True, True)
    assert card(cai, TweetFactory(quote_id=retweet_id)).quote.id == tweet_id

    services.delete_tweet(actor=ben, tweet_id=retweet_id)
    assert all_ids(selectors.retweeters, viewer=ana, tweet_id=tweet_id) == [cai.id]


def test_a_retweet_shows_its_originals_quote_and_a_hidden_quote_is_a_placeholder(ana, ben, cai):
    quoted = TweetFactory(actor=ana)
    services.retweet(actor=cai, tweet_id=TweetFactory(actor=ben, quote_id=quoted))
    retweet_id = Tweet.objects.get(author_id=cai.id).id
    assert card(cai, retweet_id).retweet_of.quote.id == quoted
    block(actor=ana, user_id=cai.id)
    shown = card(cai, retweet_id).retweet_of
    assert (shown.quote, shown.quote_hidden) == (None, True)


def test_a_protected_tweet_cannot_be_passed_on(ana, ben):
    follow(actor=ben, user_id=ana.id)
    set_protected(actor=ana, protected=True)
    tweet_id = TweetFactory(actor=ana)
    with pytest.raises(Forbidden):
        services.retweet(actor=ben, tweet_id=tweet_id)
    with pytest.raises(Forbidden):
        TweetFactory(actor=ben, quote_id=tweet_id)


def test_a_page_is_full_however_much_is_hidden_in_between(ana, ben):
    visible = []
    for _ in range(3):
        visible.append(TweetFactory(actor=ana))
        TweetFactory.create_batch(15, actor=ben)
    block(actor=ana, user_id=ben.id)
    read = pages(selectors.public_timeline, viewer=ana, limit=2)
    assert [[card.id for card in page] for page in read] == [visible[:0:-1], visible[:1]]


def test_bookmarks_are_private_and_in_the_order_made(ana, ben):
    older, newer = TweetFactory.create_batch(2, actor=member())
    for tweet_id in (newer, older, older):
        services.bookmark_tweet(actor=ana, tweet_id=tweet_id)
    assert all_ids(selectors.bookmarks, viewer=ana, limit=1) == [older, newer]
    assert all_ids(selectors.bookmarks, viewer=ben) == []
