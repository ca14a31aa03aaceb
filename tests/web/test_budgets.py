"""A list takes the same statements for one item and for twenty."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.comments.services import set_comment_hidden
from apps.follows.services import block, follow, mute, set_protected
from apps.tweets.services import bookmark_tweet, like_tweet, retweet, upload_image
from tests.factories import CommentFactory, TweetFactory, member
from tests.helpers import run_jobs
from tests.mastodon.test_oauth import Flow
from tests.membership.helpers import sign_in
from tests.moderation.helpers import reported, sanctioned
from tests.web.test_composing import photo

# Every page reads the viewer, and the unread count if there is news. The comments name the rest.
BUDGETS = {
    "/": 3,  # cards
    "/public": 3,
    "/bookmarks": 3,
    "/directory": 4,  # people, whether the viewer is listed
    "/@ana": 4,  # profile, cards with the pinned one
    "/@ana/media": 5,
    "/@ana/comments": 5,
    "/@ana/followers": 5,
    "/@ana/following": 5,
    "/@ana/{tweet}": 6,  # tweet, comments, first replies, who may comment
    "/@ana/{tweet}?sort=new": 6,
    "/comments/{root}": 5,  # comment, replies, tweet
    "/comments/{root}/replies": 6,
    "/tweets/{tweet}/likes": 5,
    "/tweets/{tweet}/retweets": 5,
}
PRIVATE_BUDGETS = {
    "/settings/requests/": 3,
    "/settings/mutes/": 4,  # people, when their mutes end
    "/settings/blocks/": 3,
    "/settings/reports/": 3,
    "/settings/standing/": 3,
    "/settings/sign-ins/": 4,  # the password's hash, sessions
    "/settings/apps/": 3,
    "/tweets/{tweet}/hidden": 4,  # whose tweet it is, comments
}


ITEM = re.compile(r'<article |<div class="person"|<li class="row"')


def statements(client, templates, *, items, **ids):
    """How many statements each page takes. It must show at least so many items."""
    counts = {}
    for template in templates:
        client.get(path := template.format(**ids))  # Builds what Redis holds.
        with CaptureQueriesContext(connection) as queries:
            page = client.get(path)
        assert page.status_code == 200, path
        assert len(ITEM.findall(page.text)) >= items, path
        counts[template] = len(queries)
    return counts


def test_statements_do_not_grow_with_the_list(browse, ana):
    client, tweet = browse(ana), TweetFactory(actor=ana)
    root = CommentFactory(actor=ana, tweet_id=tweet)

    def add_one_to_every_list():
        other = member()
        follow(actor=ana, user_id=other.id)
        follow(actor=other, user_id=ana.id)
        like_tweet(actor=other, tweet_id=tweet)
        # By a stranger: twenty retweets of one tweet on a home page would count as one item.
        retweet(actor=member(), tweet_id=tweet)
        theirs, image = TweetFactory(actor=other), upload_image(actor=ana, file=photo())
        bookmark_tweet(actor=ana, tweet_id=theirs)
        TweetFactory(actor=ana, quote_id=theirs, parts={"image_ids": [image.id]})
        for parent_id in (root, CommentFactory(actor=other, tweet_id=tweet)):
            CommentFactory(actor=ana, tweet_id=tweet, parent_id=parent_id)

    for added, items in ((1, 1), (19, 20)):
        for _ in range(added):
            add_one_to_every_list()
        run_jobs()
        assert statements(client, BUDGETS, items=items, tweet=tweet, root=root) == BUDGETS


def test_nor_do_those_of_a_members_own_lists(browse, ana):
    client, tweet = browse(ana), TweetFactory(actor=ana)
    boss = member(is_staff=True, is_superuser=True)
    comments = CommentFactory.create_batch(5, tweet_id=tweet)
    set_protected(actor=ana, protected=True)
    for batch, items in ((comments[:1], 1), (comments[1:], 5)):
        for comment in batch:
            other = member()
            follow(actor=other, user_id=ana.id)
            mute(actor=ana, user_id=member().id)
            block(actor=ana, user_id=member().id)
            reported(ana, user_id=other.id)
            sanctioned(boss, ana, "warning")
            set_comment_hidden(actor=ana, comment_id=comment, hidden=True)
            sign_in(just_now := browse())
            Flow().connect(just_now)
        assert statements(client, PRIVATE_BUDGETS, items=items, tweet=tweet) == PRIVATE_BUDGETS
