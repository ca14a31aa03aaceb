"""Choosing the staged posts that one step of an import takes, each with its whole text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Final, NamedTuple

from django.db.models.functions import Left, Length

from apps.transfer.archives.x import continuation, start_of
from apps.transfer.models import Import, StagedNote, StagedPost
from apps.transfer.services.import_media import (
    PHOTOS_A_STEP,
    Media,
    Photos,
    StagedVideo,
)

# A step ends at whichever of these and `PHOTOS_A_STEP` comes first. Each takes a second or two.
POSTS_A_STEP: Final = 1000
CHARACTERS_A_STEP: Final = 1_000_000
# A long post's two records can be stamped a moment apart.
NOTE_SLACK_SECONDS: Final = 2
# Enough of a note to tell whose it is, even after a long row of @names.
NOTE_HEAD_CHARACTERS: Final = 1000


class Staged(NamedTuple):
    """Columns of a `StagedPost`."""

    id: int
    created_at: datetime
    source_id: int
    answers: int | None
    thread: int | None
    text: str
    photos: Photos
    video: StagedVideo
    warning: str
    sensitive: bool
    language: str | None
    comment_policy: str
    locked: bool
    protected: bool
    may_be_circle: bool


def next_batch(run: Import, media: Media) -> list[Staged]:
    staged = StagedPost.objects.filter(run=run).order_by("created_at", "source_id")
    # Lengths first: a step's worth of the longest texts would take a gigabyte.
    lengths = staged.values_list(Length("text"), flat=True)[:POSTS_A_STEP]
    count = min(bisect_left(list(accumulate(lengths)), CHARACTERS_A_STEP) + 1, POSTS_A_STEP)
    posts = list(map(Staged._make, staged.values_list(*Staged._fields)[:count]))
    notes = _notes_by_second(run, posts)
    batch: list[Staged] = []
    photos = characters = 0
    for post in posts:
        if photos >= PHOTOS_A_STEP or characters >= CHARACTERS_A_STEP:
            break
        near = notes.get(int(post.created_at.timestamp())) if notes else None
        if near and (note_id := continuation(post.text, near)):
            post = post._replace(text=StagedNote.objects.get(id=note_id).text)
        batch.append(post)
        photos += media.work_of(post.photos, post.video)
        characters += len(post.text)
    return batch


def _notes_by_second(run: Import, posts: Sequence[Staged]) -> dict[int, dict[int, str]]:
    """For each second, the ids and starts of the notes that were written about then."""
    found: dict[int, dict[int, str]] = defaultdict(dict)
    if posts:
        slack = timedelta(seconds=NOTE_SLACK_SECONDS + 1)
        period = (posts[0].created_at - slack, posts[-1].created_at + slack)
        notes = StagedNote.objects.filter(run=run, created_at__range=period).order_by("created_at")
        heads = notes.values_list("id", "created_at", Left("text", NOTE_HEAD_CHARACTERS))
        for id_, moment, head in heads[: 2 * POSTS_A_STEP]:
            start = start_of(head)
            for shift in range(-NOTE_SLACK_SECONDS, NOTE_SLACK_SECONDS + 1):
                found[int(moment.timestamp()) + shift][id_] = start
    return found
