"""The site's announcements, and the moderators' notices, as the events of Mastodon's streams."""

from collections.abc import Iterator, Sequence

import msgspec

from apps.announcements.cards import AnnouncementCard
from apps.announcements.selectors import announcements_for
from apps.mastodon import presenters
from apps.mastodon.direct_streaming import Outgoing
from apps.notifications.cards import NotificationCard
from apps.notifications.models import Kind
from apps.streams.models import Event
from apps.streams.stream import ANNOUNCEMENTS, Batch


def announcement_events(batches: Sequence[Batch]) -> list[list[Outgoing]]:
    """Each batch's, in one statement, and in none if there are none."""
    ids: dict[int, set[int]] = {}
    for batch in batches:
        for event, _topics, _card in batch.messages:
            if event.kind == Event.Kind.ANNOUNCEMENT:
                ids.setdefault(batch.viewer.id, set()).add(event.subject_id)
    current = announcements_for(ids)
    return [list(_events(batch, current.get(batch.viewer.id, {}))) for batch in batches]


def _events(batch: Batch, current: dict[int, AnnouncementCard]) -> Iterator[Outgoing]:
    topics = frozenset({ANNOUNCEMENTS})
    if topics.isdisjoint(batch.stream.topics):
        return
    for event, _topics, card in batch.messages:
        if isinstance(card, NotificationCard) and card.kind == Kind.NOTICE:
            entity = presenters.announcement(card, read=False)
        elif event.kind != Event.Kind.ANNOUNCEMENT:
            continue
        elif event.subject_id in current:
            entity = presenters.site_announcement(batch.viewer, current[event.subject_id])
        else:
            yield Outgoing(event.position, "announcement.delete", b"%d" % event.subject_id, topics)
            continue
        yield Outgoing(event.position, "announcement", msgspec.json.encode(entity), topics)
