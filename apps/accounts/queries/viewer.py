"""Who is asking. Every request starts with one of these, so each is one prepared statement."""

from datetime import datetime
from typing import Final

from apps.core.db.sql import Query, Record, exists

# With more deliveries than this outstanding, home timelines are read from Postgres instead.
MOST_UNDELIVERED: Final = 200


class ViewerRecord(Record):
    id: int
    username: str
    display_name: str
    avatar: str
    protected: bool
    is_staff: bool
    is_bot: bool
    language: str
    browser_language: str
    posting_language: str
    suspended: bool
    read_only: bool
    muting_version: int
    has_subscribers: bool
    has_conversations: bool
    following_count: int
    timeline_version: int
    followed_tags: str
    epoch: int
    undelivered: list[int]
    message_retention_days: int | None
    appearance: str
    site_name: str
    site_language: str
    members_only: bool
    tweet_length: int
    direct_messages: bool


class TokenRecord(ViewerRecord):
    scope: str


class SessionRecord(ViewerRecord):
    has_announcements: bool
    may_have_unread: bool
    session_data: str
    password: str
    read_id: int
    read_at: datetime | None
    back_at: datetime | None
    invited_to_mail: bool
    lacks_second_factor: bool


_COLUMNS: Final = f"""
    member.id, member.username, member.display_name, member.avatar, member.protected,
    member.is_staff, member.is_bot,
    member.language, member.browser_language, member.posting_language,
    COALESCE(member.suspended_until > now(), false) AS suspended,
    COALESCE(member.read_only_until > now(), false) AS read_only,
    member.muting_version, member.has_subscribers, member.has_conversations,
    member.following_count, member.timeline_version,
    member.followed_tags, site.epoch,
    ARRAY(
        SELECT delivers FROM core_job WHERE delivers IS NOT NULL
        ORDER BY delivers DESC LIMIT {MOST_UNDELIVERED + 1}
    ) AS undelivered,
    site.message_retention_days,
    site.appearance::text,
    site.name AS site_name, site.language AS site_language,
    site.members_only, site.tweet_length, site.direct_messages
"""
_HAS_SECOND_FACTOR: Final = exists(
    "mfa_authenticator WHERE user_id = member.id AND type <> 'recovery_codes'"
)
_TABLES: Final = "accounts_user member JOIN core_site site ON site.id = 1"

BY_ID: Final = Query(ViewerRecord, f"SELECT {_COLUMNS} FROM {_TABLES} WHERE member.id = $id")

BY_TOKEN: Final = Query(
    TokenRecord,
    f"""
    SELECT {_COLUMNS}, token.scope
    FROM {_TABLES} JOIN oauth2_provider_accesstoken token ON token.user_id = member.id
    WHERE token.token_checksum = $checksum AND token.expires > now() AND member.is_active
        AND member.left_at IS NULL
    """,
)

_UNDISMISSED: Final = exists(f"""
    announcements_announcement said WHERE (said.ends_at IS NULL OR said.ends_at > now()) AND NOT
    {exists("announcements_dismissal WHERE user_id = member.id AND announcement_id = said.id")}
""")
_ABOVE_READ_MARKER: Final = exists("""
    notifications_notification WHERE recipient_id = member.id AND id > COALESCE(
        (SELECT up_to_id FROM notifications_readmarker WHERE user_id = member.id), 0
    )
""")

# What Home shows beside its tweets comes along, since a statement for it would cost Home far more.
BY_SESSION: Final = Query(
    SessionRecord,
    f"""
    SELECT {_COLUMNS}, {_UNDISMISSED} AS has_announcements,
        {_ABOVE_READ_MARKER} AS may_have_unread,
        session.session_data, member.password,
        COALESCE(marker.last_read_id, 0) AS read_id, marker.updated_at AS read_at, marker.back_at,
        {exists("notifications_preferences WHERE user_id = member.id AND invite_to_mail")}
            AS invited_to_mail,
        (site.second_factor = 'all' OR site.second_factor = 'staff' AND member.is_staff)
            AND NOT {_HAS_SECOND_FACTOR} AS lacks_second_factor
    FROM {_TABLES} JOIN accounts_session session ON session.user_id = member.id
        LEFT JOIN oauth_marker marker ON marker.user_id = member.id AND marker.timeline = 'home'
    WHERE session.session_key = $key AND session.expire_date > now() AND member.is_active
        AND member.left_at IS NULL
    """,
)


class OwnerRecord(Record):
    id: int
    is_stopped: bool
    read_only: bool


# Such an owner's bots count as suspended.
OWNER_IS_STOPPED: Final = """(
    NOT owner.is_active OR owner.left_at IS NOT NULL
    OR COALESCE(owner.suspended_until > now(), false)
)"""
BOTS_AND_OWNERS: Final = "bots_bot bot JOIN accounts_user owner ON owner.id = bot.owner_id"

OWNER: Final = Query(
    OwnerRecord,
    f"""
    SELECT owner.id, {OWNER_IS_STOPPED} AS is_stopped,
        COALESCE(owner.read_only_until > now(), false) AS read_only
    FROM {BOTS_AND_OWNERS} WHERE bot.user_id = $id
    """,
)
