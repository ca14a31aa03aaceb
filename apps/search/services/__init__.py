from apps.search.services.indexing import (
    deferred_index,
    index_tweet,
    index_tweets,
    unindex_tweets,
)
from apps.search.services.rankings import refresh_popular, refresh_trends

__all__ = [
    "deferred_index",
    "index_tweet",
    "index_tweets",
    "refresh_popular",
    "refresh_trends",
    "unindex_tweets",
]
