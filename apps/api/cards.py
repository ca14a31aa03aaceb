"""The few results that only the API has."""

from msgspec import Struct

from apps.core.site import SiteCard


class Count(Struct):
    count: int


class SiteWithLimits(SiteCard):
    tweet_length: int
