"""How a tweet's images reach its card."""

from typing import Any, Final

from apps.accounts.viewers import Viewer
from apps.tweets.cards import ImageCard

# For a row of `tweets_tweet` named `tweet`.
IMAGES_COLUMN: Final = """
    CASE WHEN tweet.has_images THEN (
        SELECT json_agg(json_build_array(id, file, preview_file, width, height, alt) ORDER BY position)
        FROM tweets_image WHERE tweet_id = tweet.id
    ) END
"""


def image_cards(viewer: Viewer, images: list[list[Any]], *, protected: bool) -> list[ImageCard]:
    media = f"{viewer.origin}/media/"
    return [
        ImageCard(id_, media + file, media + preview_file, width, height, alt)
        for id_, file, preview_file, width, height, alt in images
    ]
