"""Where each list finds its candidates. They become part of a `Feed`'s or `People`'s statement."""

from typing import Final

from apps.tweets.queries.feed import newest

BY_IDS: Final = "SELECT id, id FROM unnest($ids::bigint[]) id"
PINNED: Final = "SELECT tweet_id, tweet_id FROM tweets_pin WHERE user_id = $member"
BY_AUTHOR: Final = newest("tweets_tweet", "author_id = $member")
# The pinned tweet comes along, at a position below all others.
PIN_POSITION: Final = -1
BY_AUTHOR_AND_PINNED: Final = f"""
    ({BY_AUTHOR}) UNION ALL SELECT {PIN_POSITION}, tweet_id FROM ({PINNED}) pin (position, tweet_id)
"""
ORIGINALS: Final = newest("tweets_tweet", "author_id = $member AND retweet_of_id IS NULL")
# The condition is `HAS_MEDIA`, which has an index.
MEDIA: Final = newest("tweets_tweet", "author_id = $member AND parts && '{images,video}'")
BOOKMARKS: Final = newest("tweets_bookmark", "user_id = $viewer", tweet_id="tweet_id")
LIKED: Final = newest("tweets_like", "user_id = $viewer", position="tweet_id", tweet_id="tweet_id")
SUBSCRIBED: Final = newest(
    "tweets_threadsubscription",
    "user_id = $viewer AND muted = $muted",
    position="tweet_id",
    tweet_id="tweet_id",
)
PUBLIC: Final = newest("tweets_tweet", "retweet_of_id IS NULL")

LIKERS: Final = "SELECT id, user_id FROM tweets_like WHERE tweet_id = $tweet"
RETWEETERS: Final = "SELECT id, author_id FROM tweets_tweet WHERE retweet_of_id = $tweet"
