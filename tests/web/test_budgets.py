"""A list takes the same statements for one item and for twenty."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.follows.services import follow
from apps.tweets.services import bookmark_tweet, like_tweet, retweet, upload_image
from tests.factories import CommentFactory, TweetFactory, member
from tests.helpers import run_jobs
from tests.web.test_composing import photo

# Every page reads the viewer and the unread count. The comments name the rest.
BUDGETS = {
    "/": 3,  # cards
    "/public": 3,
    "/bookmarks": 3,
    "/@ana": 7,  # id, profile, whether it may be read, cards, pinned tweet
    "/@ana/media": 6,
    "/@ana/comments": 6,
    "/@ana/followers": 6,
    "/@ana/following": 6,
    "/@ana/{tweet}": 7,  # tweet, may its thread be read, comments, first replies, who may comment
    "/@ana/{tweet}?sort=new": 7,
    "/comments/{root}": 5,  # comment, replies, tweet
    "/comments/{root}/replies": 6,
    "/tweets/{tweet}/likes": 5,
    "/tweets/{tweet}/retweets": 5,
}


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
        TweetFactory(actor=ana, quote_id=theirs, image_ids=[image.id])
        for parent_id in (root, CommentFactory(actor=other, tweet_id=tweet)):
            CommentFactory(actor=ana, tweet_id=tweet, parent_id=parent_id)

    def statements(template):
        path = template.format(tweet=tweet, root=root)
        client.get(path)  # Builds what Redis holds.
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    for added in (1, 19):
        for _ in range(added):
            add_one_to_every_list()
        run_jobs()
        assert {template: statements(template) for template in BUDGETS} == BUDGETS
