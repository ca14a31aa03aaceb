from typing import Any

from django.dispatch import receiver

from apps.timelines import services
from apps.tweets import signals
from apps.tweets.models import Tweet


@receiver(signals.tweet_posted)
def fan_out_tweet(tweet: Tweet, **kwargs: Any) -> None:
    services.start_fan_out(tweet_id=tweet.id, sender_id=tweet.author_id)


@receiver(signals.retweeted)
def fan_out_retweet(retweet_id: int, user_id: int, **kwargs: Any) -> None:
    services.start_fan_out(tweet_id=retweet_id, sender_id=user_id)
