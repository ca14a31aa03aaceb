"""Reading an archive once, into rows that the later steps can take a few at a time."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import islice
from typing import Final

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import structs

from apps.comments.models import Comment
from apps.core.bulk import copy_rows
from apps.core.errors import Invalid
from apps.core.sql import Statement, int_array
from apps.core.text import is_storable
from apps.transfer.archives.posts import Entry, Note, Post, entries
from apps.transfer.cards import Tally
from apps.transfer.models import Import, Origin, StagedNote, StagedPost
from apps.transfer.services import uploads
from apps.tweets.models import MAX_IMAGES, Tweet

# Planning holds every id in memory.
MAX_POSTS: Final = 500_000
# Bounds the memory of a batch: what `zips.MAX_ITEM_CHARACTERS` admits is far more than any post.
MAX_STAGED_CHARACTERS: Final = 110_000
MAX_PHOTO_CHARACTERS: Final = 5000
ENTRIES_A_COPY: Final = 250
POSTS_A_LOOKUP: Final = 5000
FIRST_TWEET_EVER: Final = datetime(2006, 3, 21, tzinfo=UTC)

_IMPORTED = Statement("""
    SELECT listed.id, known.post_id FROM unnest($ids::bigint[]) listed (id), LATERAL (
        SELECT post_id FROM transfer_importedpost
        WHERE user_id = $user AND origin = $origin AND source_id = listed.id OFFSET 0
    ) known
""")
_OUTLINE = Statement("""
    SELECT id, source_id, answers, replaced_by, text <> '',
        COALESCE(jsonb_array_length(photos), 0)
    FROM transfer_stagedpost WHERE run_id = $run ORDER BY created_at, source_id
""")
_DROP = Statement("DELETE FROM transfer_stagedpost WHERE id = ANY ($ids::bigint[])")
_REPOINT = Statement("""
    UPDATE transfer_stagedpost staged SET answers = listed.answers
    FROM unnest($ids::bigint[], $answers::bigint[]) listed (id, answers)
    WHERE staged.id = listed.id AND staged.id = ANY ($ids::bigint[])
""")


def stage_part(run: Import) -> None:
    """Read the next file of tweets. Retweets and faulty items are only counted."""
    tally = Tally(**run.preview)
    room = MAX_POSTS - _seen(run, tally)
    archive = uploads.archive_of(run)
    remaining = map(_if_storable, entries(archive, archive.parts[run.position]))
    while batch := list(islice(remaining, ENTRIES_A_COPY)):
        if (room := room - len(batch)) < 0:
            message = _("This archive has more than %(count)d posts, which is the limit.")
            raise Invalid("file", message % {"count": MAX_POSTS})
        _stage(run, batch, tally)
    run.preview = structs.asdict(tally)


def plan(run: Import) -> int:
    """Complete the preview, drop the staged posts that will not come in, and count the rest."""
    tally = Tally(**run.preview)
    outline = _OUTLINE.rows(run=run.id)
    wanted = list({id_ for row in outline for id_ in row[1:3] if id_})
    here: set[int] = set()
    for first in range(0, len(wanted), POSTS_A_LOOKUP):
        here.update(known_posts(run, wanted[first : first + POSTS_A_LOOKUP]))
    # An answer to a post that stays out, but whose thread comes in, goes to another in its stead.
    stand_ins = {row[1]: row[3] for row in outline if row[3]}
    dropped = []
    repointed: dict[int, int] = {}
    for id_, source_id, answers, replaced_by, has_text, photos in outline:
        parent = stand_ins.get(answers, answers)
        if replaced_by:
            tally.old_versions += 1
        elif source_id in here:
            tally.already_here += 1
        elif parent and parent not in here:
            tally.replies += 1
        elif parent and not has_text:
            tally.empty += 1
            tally.photos_in_replies += photos
            stand_ins[source_id] = parent
        elif not has_text and not photos:
            tally.empty += 1
        else:
            here.add(source_id)
            if parent:
                tally.comments += 1
                tally.photos_in_replies += photos
            else:
                tally.tweets += 1
                tally.photos += photos
            if parent and parent != answers:
                repointed[id_] = parent
            continue
        dropped.append(id_)
    drop_staged(dropped)
    _REPOINT.rows(ids=int_array(repointed), answers=int_array(repointed.values()))
    run.preview = structs.asdict(tally)
    return len(outline) - len(dropped)


def known_posts(run: Import, source_ids: Collection[int]) -> dict[int, int]:
    """Map those of an archive's ids that have come in before to the ids that they have here."""
    rows = _IMPORTED.rows(user=run.user_id, origin=run.origin, ids=int_array(source_ids))
    known: dict[int, int] = dict(rows)
    if run.origin == Origin.ROOST:  # It may be this very site's export.
        own = Q(id__in=source_ids, author_id=run.user_id)
        for posts in (Tweet.objects.filter(own), Comment.objects.filter(own)):
            known = {id_: id_ for id_ in posts.values_list("id", flat=True)} | known
    return known


def drop_staged(ids: Collection[int]) -> None:
    _DROP.rows(ids=int_array(ids))


def _seen(run: Import, tally: Tally) -> int:
    staged = StagedPost.objects.filter(run=run).count() + StagedNote.objects.filter(run=run).count()
    return staged + tally.retweets + tally.removed + tally.unreadable + tally.impossible_dates


def _stage(run: Import, batch: list[Entry | None], tally: Tally) -> None:
    now = timezone.now()
    posts, notes = [], []
    for entry in batch:
        if entry == "retweet":
            tally.retweets += 1
        elif entry == "removed":
            tally.removed += 1
        elif entry is None:
            tally.unreadable += 1
        elif not FIRST_TWEET_EVER <= entry.created_at <= now:
            tally.impossible_dates += isinstance(entry, Post)
        elif isinstance(entry, Note):
            notes.append((run.id, entry.created_at, entry.text))
        else:
            tally.videos += 0 if entry.replaced_by else entry.videos
            links = (entry.source_id, entry.answers, entry.replaced_by)
            photos = json.dumps(entry.photos) if entry.photos else None
            posts.append((run.id, entry.created_at, *links, entry.text, photos))
    columns = "run_id, created_at, source_id, answers, replaced_by, text, photos"
    copy_rows(StagedPost, columns, posts)
    if notes:
        copy_rows(StagedNote, "run_id, created_at, text", notes)


def _if_storable(entry: Entry | None) -> Entry | None:
    return None if isinstance(entry, Post | Note) and not _fits(entry) else entry


def _fits(entry: Post | Note) -> bool:
    photos = entry.photos if isinstance(entry, Post) else []
    about_photos = "".join(name + alt for name, alt in photos)
    return (
        len(entry.text) <= MAX_STAGED_CHARACTERS
        and len(photos) <= MAX_IMAGES
        and len(about_photos) <= MAX_IMAGES * MAX_PHOTO_CHARACTERS
        and is_storable(entry.text + about_photos)
    )
