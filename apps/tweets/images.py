"""How a tweet's images reach its card.

Apps load images without their token. So the address of an image that is not public carries a
signature that names the viewer. It grants nothing more: the rule is still applied, for them.
"""

import time
from typing import Any, Final

from django.core import signing

from apps.accounts.viewers import Viewer
from apps.tweets.cards import ImageCard
from apps.tweets.models import Image

SIGNATURE_PARAMETER: Final = "signature"
# An address stays the same for this long, so that caches work, and is good for as long again.
SIGNATURE_WINDOW_SECONDS: Final = 6 * 3600

# For a row of `tweets_tweet` named `tweet`.
IMAGES_COLUMN: Final = """
    CASE WHEN tweet.has_images THEN (
        SELECT json_agg(
            json_build_array(id, file, preview_file, width, height, alt) ORDER BY position
        )
        FROM tweets_image WHERE tweet_id = tweet.id
    ) END
"""


def image_cards(viewer: Viewer, images: list[list[Any]], *, protected: bool) -> list[ImageCard]:
    media = f"{viewer.origin}/media/"
    cards = []
    for id_, file, preview_file, width, height, alt in images:
        query = f"?{SIGNATURE_PARAMETER}={sign(file, viewer.id)}" if protected else ""
        cards.append(
            ImageCard(id_, media + file + query, media + preview_file + query, width, height, alt)
        )
    return cards


def upload_card(viewer: Viewer, image: Image) -> ImageCard:
    """The card of an image that is in no tweet yet, and so is for its owner's eyes only."""
    row = [image.id, image.file, image.preview_file, image.width, image.height, image.alt]
    return image_cards(viewer, [row], protected=True)[0]


def signed_viewer_id(file: str, signature: str) -> int | None:
    """Whom the signature names, unless it is forged, expired or for another image."""
    try:
        viewer_id, window = map(int, _signer(file).unsign(signature).split("."))
    except signing.BadSignature:
        return None
    return viewer_id if _window() <= window + 1 else None


def sign(file: str, viewer_id: int) -> str:
    return _signer(file).sign(f"{viewer_id}.{_window()}")


def _signer(file: str) -> signing.Signer:
    return signing.Signer(salt=f"roost.media.{file}", sep=".")


def _window() -> int:
    return int(time.time()) // SIGNATURE_WINDOW_SECONDS
