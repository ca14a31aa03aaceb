"""Writes take row locks in one order, so they cannot deadlock: comment, its root, tweet, member."""

from apps.tweets.services.images import (
    check_image_count,
    describe_image,
    erase_images,
    expire_uploads,
    remove_orphaned_images,
    upload_image,
)
from apps.tweets.services.posting import (
    delete_tweet,
    post_tweet,
    remove_tweet,
    restore_tweet,
)
from apps.tweets.services.reactions import (
    bookmark_tweet,
    like_tweet,
    pin_tweet,
    retweet,
    unbookmark_tweet,
    undo_retweet,
    unlike_tweet,
    unpin_tweet,
)

__all__ = [
    "bookmark_tweet",
    "check_image_count",
    "delete_tweet",
    "describe_image",
    "erase_images",
    "expire_uploads",
    "like_tweet",
    "pin_tweet",
    "post_tweet",
    "remove_orphaned_images",
    "remove_tweet",
    "restore_tweet",
    "retweet",
    "unbookmark_tweet",
    "undo_retweet",
    "unlike_tweet",
    "unpin_tweet",
    "upload_image",
]
