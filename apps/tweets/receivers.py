from typing import Any

from django.dispatch import receiver

from apps.tweets import services, signals
from apps.tweets.models import Image


@receiver(signals.tweet_deleted)
def erase_images(tweet_id: int, **kwargs: Any) -> None:
    services.erase_images(Image.objects.filter(tweet_id=tweet_id))
