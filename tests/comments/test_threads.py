import pytest
from django.db import IntegrityError

from apps.comments import selectors, services, store
from apps.comments.models import Comment
from apps.core import redis
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.paging import PageRequest
from apps.follows.services import block, follow, set_protected
from apps.tweets.models import Tweet
from apps.tweets.services import delete_tweet, retweet
from tests.factories import CommentFactory, TweetFactory
from tests.helpers import all_ids, wrong_counts


@pytest.fixture
def tweet_id(ana):
    return TweetFactory(actor=ana)


def thread(viewer, tweet_id, **options):
    return selectors.thread(viewer=viewer, tweet_id=tweet_id, **options).results


def test_an_answer_to_a_reply_is_filed_under_its_root(ana, ben, cai, tweet_id):
    root = CommentFactory(actor=ana, tweet_id=tweet_id)
    reply = CommentFactory(actor=ben, tweet_id=tweet_id, parent_id=root)
    answer = CommentFactory(actor=cai, tweet_id=tweet_id, parent_id=reply)
    [card] = thread(ana, tweet_id)
    assert (card.parent_id, card.root_id, card.reply_to, card.reply_count) == (None, root, None, 2)
    assert [(r.id, r.parent_id, r.root_id, r.reply_to) for r in card.replies] == [
        (reply, root, root, "ana"),
        (answer, root, root, "ben"),
    ]


@pytest.mark.parametrize(
    ("parent", "root", "tweet"),
    [
        ("reply", "reply", "same"),
        ("reply", "root", "same"),
        ("root", "root", "other"),
        (None, "root", "same"),
        ("itself", "itself", "same"),
    ],
)
def test_the_database_refuses_any_other_shape(ana, tweet_id, parent, root, tweet):
    ids = {None: None, "itself": 1, "same": tweet_id, "other": TweetFactory()}
    ids["root"] = CommentFactory(tweet_id=tweet_id)
    ids["reply"] = CommentFactory(tweet_id=tweet_id, parent_id=ids["root"])
    with pytest.raises(IntegrityError, match=r"two_levels|parent_is_top_level"):
        Comment.objects.create(
            id=1, author_id=ana.id, tweet_id=ids[tweet], parent_id=ids[parent], root_id=ids[root]
        )


def test_the_three_orders(ana, tweet_id):
    first, second, third = CommentFactory.create_batch(3, tweet_id=tweet_id)
    services.like_comment(actor=ana, comment_id=second)
    read = {
        sort: all_ids(selectors.thread, viewer=ana, tweet_id=tweet_id, sort=sort, limit=2)
        for sort in selectors.SORTS
    }
    assert read == {
        "top": [second, third, first],
        "new": [third, second, first],
        "old": [first, second, third],
    }


def test_the_ranking_holds_top_level_ids_is_made_by_reads_and_expires(ana, tweet_id):
    root = CommentFactory(tweet_id=tweet_id)
    CommentFactory(tweet_id=tweet_id, parent_id=root)
    assert store.best(tweet_id, 10) == []
    thread(ana, tweet_id)
    newer = CommentFactory(tweet_id=tweet_id)
    assert store.best(tweet_id, 10) == [root, newer]
    assert 0 < redis.command("TTL", store.key(tweet_id)) < 60


@pytest.mark.parametrize("how", ["deleted", "removed", "hidden", "blocked"])
def test_a_hidden_comment_is_a_placeholder_while_it_has_visible_replies(
    ana, ben, cai, tweet_id, how
):
    root = CommentFactory(actor=ben, tweet_id=tweet_id)
    reply = CommentFactory(actor=cai, tweet_id=tweet_id, parent_id=root)
    {
        "deleted": lambda: services.delete_comment(actor=ben, comment_id=root),
        "removed": lambda: services.remove_comment(comment_id=root),
        "hidden": lambda: services.set_comment_hidden(actor=ana, comment_id=root, hidden=True),
        "blocked": lambda: block(actor=ben, user_id=ana.id),
    }[how]()
    for sort in selectors.SORTS:
        [card] = thread(ana, tweet_id, sort=sort)
        assert (card.deleted, card.author, card.text, card.html) == (True, None, "", "")
        assert [(r.id, r.reply_to) for r in card.replies] == [(reply, None)]
    assert (Comment.objects.get(id=root).text == "") == (how == "deleted")
    services.delete_comment(actor=cai, comment_id=reply)
    assert thread(ana, tweet_id) == []
    assert not wrong_counts()


def test_a_deleted_tweet_leaves_its_thread_to_the_same_audience(ana, ben, cai, tweet_id):
    follow(actor=ben, user_id=ana.id)
    set_protected(actor=ana, protected=True)
    comment_id = CommentFactory(actor=ben, tweet_id=tweet_id)
    delete_tweet(actor=ana, tweet_id=tweet_id)
    assert [card.id for card in thread(ben, tweet_id)] == [comment_id]
    with pytest.raises(NotFound):
        thread(cai, tweet_id)
    with pytest.raises(NotFound):
        CommentFactory(actor=ben, tweet_id=tweet_id)


def test_a_permalink_opens_the_replies_around_a_deep_one(
    ana, ben, tweet_id, django_assert_num_queries
):
    root = CommentFactory(tweet_id=tweet_id)
    replies = CommentFactory.create_batch(40, actor=ben, tweet_id=tweet_id, parent_id=root)
    with django_assert_num_queries(4):
        focus = selectors.focus(viewer=ana, comment_id=replies[10])
    assert [card.id for card in focus.root.replies] == replies[7:30]
    assert focus.has_earlier_replies
    rest = selectors.replies(
        viewer=ana, comment_id=root, page=PageRequest(focus.later_replies_cursor)
    )
    assert [card.id for card in rest.results] == replies[30:]


def test_a_comment_on_a_retweet_goes_to_the_original(ben, tweet_id):
    retweet(actor=ben, tweet_id=tweet_id)
    retweet_id = Tweet.objects.get(retweet_of=tweet_id).id
    CommentFactory(tweet_id=retweet_id)
    assert [card.tweet_id for card in thread(ben, retweet_id)] == [tweet_id]


def test_a_parent_from_another_thread_and_a_cursor_from_another_are_refused(ana, tweet_id):
    other = TweetFactory()
    stranger, _ = CommentFactory.create_batch(2, tweet_id=other)
    with pytest.raises(Invalid, match="not found in this thread"):
        CommentFactory(tweet_id=tweet_id, parent_id=stranger)
    CommentFactory(tweet_id=tweet_id)
    cursor = selectors.thread(viewer=ana, tweet_id=other, page=PageRequest(limit=1)).cursor
    with pytest.raises(Invalid, match="not a cursor"):
        thread(ana, tweet_id, page=PageRequest(cursor))


@pytest.mark.parametrize(
    ("policy", "text", "allowed"),
    [
        ("everyone", "Hi", {"ana", "ben", "cai"}),
        ("following", "Hi @cai", {"ana", "ben"}),
        ("mentioned", "Hi @cai", {"ana", "cai"}),
        ("mentioned", "Hi", {"ana"}),
    ],
)
def test_the_author_chooses_who_may_comment(ana, ben, cai, policy, text, allowed):
    follow(actor=ana, user_id=ben.id)
    follow(actor=cai, user_id=ana.id)
    tweet_id = TweetFactory(actor=ana, text=text, comment_policy=policy)
    for actor in (ana, ben, cai):
        if actor.username in allowed:
            CommentFactory(actor=actor, tweet_id=tweet_id)
        else:
            with pytest.raises(Forbidden, match="Only people"):
                CommentFactory(actor=actor, tweet_id=tweet_id)


def test_the_author_cannot_open_a_moderators_lock(ana, tweet_id):
    services.set_locked_by_moderator(tweet_id=tweet_id, locked=True)
    services.set_thread_rules(actor=ana, tweet_id=tweet_id, locked=False)
    with pytest.raises(Forbidden, match="moderator has locked"):
        CommentFactory(actor=ana, tweet_id=tweet_id)


def test_a_ranking_keeps_only_its_best(ana, tweet_id, monkeypatch):
    monkeypatch.setattr(store, "RANKING_SIZE", 3)
    oldest, *others = CommentFactory.create_batch(5, tweet_id=tweet_id)
    thread(ana, tweet_id)
    services.like_comment(actor=ana, comment_id=oldest)
    best_first = [oldest, *reversed(others)]
    assert store.best(tweet_id, 10) == best_first[:3]
    assert all_ids(selectors.thread, viewer=ana, tweet_id=tweet_id, limit=2) == best_first
