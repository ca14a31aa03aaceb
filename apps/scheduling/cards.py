"""What the pages draw and the API encodes."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from apps.tweets.parts.images import ImageCard
from apps.tweets.parts.video import VideoUploadCard


class ScheduledPiece(Struct, kw_only=True):
    text: str
    parts: dict[str, Any]  # The other fields of the request, such as `image_ids`, as it gave them.
    images: list[ImageCard]
    video: VideoUploadCard | None


class ScheduledCard(ScheduledPiece, kw_only=True):
    id: int
    publish_at: datetime
    problem: str | None  # Why it did not go out.
    quote_id: int | None
    comment_policy: str
    language: str | None
    continuations: list[ScheduledPiece]
