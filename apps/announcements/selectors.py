from apps.accounts.viewers import Viewer
from apps.announcements import queries
from apps.announcements.cards import AnnouncementCard
from apps.announcements.models import Announcement
from apps.core.db.per_viewer import ByViewer
from apps.core.ids import time_of
from apps.core.text.markdown import markdown_html


def announcements(*, viewer: Viewer, with_dismissed: bool = False) -> list[AnnouncementCard]:
    """Those that have not ended, newest first. They are for members only."""
    rows = queries.CURRENT.rows(viewer=viewer.id) if viewer.is_authenticated else []
    return [_card(row) for row in rows if with_dismissed or not row.dismissed]


def announcements_for(ids: ByViewer) -> dict[int, dict[int, AnnouncementCard]]:
    """Those of each member's ids that have not ended."""
    found = queries.BY_IDS.rows(ids)
    return {member_id: {row.id: _card(row) for row in rows} for member_id, rows in found.items()}


def is_announcement(announcement_id: int) -> bool:
    """One that has ended counts too, since it may still be on somebody's screen."""
    return Announcement.objects.filter(id=announcement_id).exists()


def _card(row: queries.AnnouncementRecord) -> AnnouncementCard:
    return AnnouncementCard(
        id=row.id,
        text=row.text,
        html=markdown_html(row.text),
        created_at=time_of(row.id),
        updated_at=row.updated_at,
        ends_at=row.ends_at,
        dismissed=row.dismissed,
    )
