from typing import Final

from apps.accounts.models import User
from apps.core.counters import Counter
from apps.tweets.models import LIVE, Like, Tweet

TWEETS: Final = Counter(User, "tweet_count", Tweet.objects.filter(LIVE, retweet_of=None), "author")
LIKES: Final = Counter(Tweet, "like_count", Like.objects.all(), "tweet")
RETWEETS: Final = Counter(Tweet, "retweet_count", Tweet.objects.all(), "retweet_of")
