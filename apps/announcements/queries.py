"""Raw SQL, since Home runs it for as long as a member leaves an announcement there."""

from datetime import datetime
from typing import Final

from apps.core.db.per_viewer import PerViewer
from apps.core.db.sql import Query, Record, exists


class AnnouncementRecord(Record):
    id: int
    text: str
    updated_at: datetime
    ends_at: datetime | None
    dismissed: bool


_CURRENT: Final = f"""
    SELECT id, text, updated_at, ends_at,
        {exists("announcements_dismissal WHERE user_id = $viewer AND announcement_id = said.id")}
            AS dismissed
    FROM announcements_announcement said
    WHERE (ends_at IS NULL OR ends_at > now())
"""

CURRENT: Final = Query(AnnouncementRecord, f"{_CURRENT} ORDER BY id DESC")
BY_IDS: Final = PerViewer(Query(AnnouncementRecord, f"{_CURRENT} AND id = ANY ($ids::bigint[])"))
