"""Who is asking. Every selector takes a viewer, and every service takes one as its actor."""

import hashlib
from datetime import datetime
from typing import Final

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from apps.accounts.card_urls import CardUrls
from apps.accounts.cards import Author, author_card
from apps.accounts.limits import spend_as_member
from apps.accounts.queries import viewer as queries
from apps.accounts.queries.authors import AuthorRecord
from apps.core import languages
from apps.core.appearance import AppearanceCard, appearance_card
from apps.core.errors import Forbidden, NotFound
from apps.core.limits import Limit
from apps.core.models import DEFAULT_SITE_NAME, DEFAULT_TWEET_LENGTH
from apps.core.site import get_site, read_language, tweet_length


class SiteSettings(Struct, frozen=True, gc=False):
    """Those that every request needs."""

    name: str = DEFAULT_SITE_NAME
    language: str = "en"  # The default.
    members_only: bool = False
    tweet_length: int = DEFAULT_TWEET_LENGTH
    direct_messages: bool = True
    message_retention_days: int | None = None  # Read only for a member.
    appearance: AppearanceCard = AppearanceCard()
    # These are read only for a visitor, whose pages invite them to join.
    sign_ups: str = ""
    description: str = ""
    pages: list[str] = []


class TimelineState(Struct, frozen=True, gc=False):
    """What decides whether a member's home timeline in Redis can be used: see docs/timelines.md."""

    following_count: int = 0
    version: int = 0
    epoch: int = 0
    tags: str = ""  # The folded tags that they follow, with spaces between.
    # Tweets, by anyone, that were still being fanned out when the viewer was read.
    undelivered: list[int] = []
    # The read marker, and when it was saved. They are read only with a session, for the pages.
    read_id: int = 0
    read_at: datetime | None = None
    back_at: datetime | None = None  # When they came back from days away.


class Viewer(Struct, frozen=True, gc=False, kw_only=True):
    """A member or a visitor. One statement loads all of it, the nested parts too."""

    id: int = 0  # Nobody has id 0, so a visitor who is signed out needs no SQL of their own.
    username: str = ""
    display_name: str = ""
    avatar: str = ""
    protected: bool = False
    is_staff: bool = False
    is_bot: bool = False
    # What they read. In a request it is the active language, and elsewhere that of their mail.
    language: str = "en"
    chosen_language: str = ""  # Their setting, or empty if they leave it to their browser.
    posting_language: str = ""
    owner_id: int = 0  # Of a member's bot, which spends its owner's rate limits.
    suspended: bool = False
    read_only: bool = False
    muting_version: int = 0  # See `apps.muting.rules`.
    has_subscribers: bool = False
    has_conversations: bool = False
    invited_to_mail: bool = False  # Read only with a session, for the pages.
    has_announcements: bool = False  # Some that they have not dismissed. Only with a session.
    may_have_unread: bool = True  # A session can rule out unread notifications, sparing the count.
    # The site requires one that they lack, so their session opens only the pages that set one up.
    owes_second_factor: bool = False
    # False for a write that was counted when the member asked for it, such as a scheduled post.
    is_rate_limited: bool = True

    site: SiteSettings = SiteSettings()
    timeline: TimelineState = TimelineState()
    urls: CardUrls = CardUrls()

    @property
    def is_authenticated(self) -> bool:
        return self.id != 0

    @property
    def author(self) -> Author:
        own = AuthorRecord(
            author_id=self.id,
            author_username=self.username,
            author_display_name=self.display_name,
            author_avatar=self.avatar,
            author_protected=self.protected,
            author_bot=self.is_bot,
            author_former=False,
        )
        return author_card(self.urls, own)


ANONYMOUS: Final = Viewer()


def anonymous(*, origin: str) -> Viewer:
    """A visitor for whom nothing is read, so `site` has only its defaults."""
    return Viewer(language=languages.active(), urls=CardUrls(origin=origin))


def visitor(*, origin: str = "") -> Viewer:
    """Somebody who is signed out, with what their request needs to know of the site."""
    site = get_site()
    return Viewer(
        language=site.language,
        site=SiteSettings(
            name=site.name,
            language=site.language,
            members_only=site.members_only,
            tweet_length=site.tweet_length,
            direct_messages=site.direct_messages,
            sign_ups=site.sign_ups,
            description=site.description,
            appearance=site.appearance,
            pages=site.pages,
        ),
        urls=CardUrls(origin=origin, members_only=site.members_only),
    )


def viewer_from(row: queries.ViewerRecord, origin: str = "") -> Viewer:
    session = row if isinstance(row, queries.SessionRecord) else None
    return Viewer(
        id=row.id,
        username=row.username,
        display_name=row.display_name,
        avatar=row.avatar,
        protected=row.protected,
        is_staff=row.is_staff,
        is_bot=row.is_bot,
        language=row.language or row.browser_language or row.site_language,
        chosen_language=row.language,
        posting_language=row.posting_language,
        suspended=row.suspended,
        read_only=row.read_only,
        muting_version=row.muting_version,
        has_subscribers=row.has_subscribers,
        has_conversations=row.has_conversations,
        invited_to_mail=session.invited_to_mail if session else False,
        has_announcements=session.has_announcements if session else False,
        may_have_unread=session.may_have_unread if session else True,
        site=SiteSettings(
            name=row.site_name,
            language=read_language(row.site_language),
            message_retention_days=row.message_retention_days,
            appearance=appearance_card(row.appearance),
            members_only=row.members_only,
            tweet_length=tweet_length(row.tweet_length),
            direct_messages=row.direct_messages,
        ),
        timeline=TimelineState(
            following_count=row.following_count,
            version=row.timeline_version,
            epoch=row.epoch,
            tags=row.followed_tags,
            undelivered=row.undelivered,
            read_id=session.read_id if session else 0,
            read_at=session.read_at if session else None,
            back_at=session.back_at if session else None,
        ),
        urls=CardUrls(origin=origin, viewer_id=row.id, members_only=row.members_only),
    )


def viewer_for_user(user_id: int, *, origin: str = "") -> Viewer:
    row = queries.BY_ID.row(id=user_id)
    if row is None:
        raise NotFound
    return _under(_owner_of(row), viewer_from(row, origin))


def _owner_of(row: queries.ViewerRecord) -> queries.OwnerRecord | None:
    """Only a bot pays for the statement."""
    return queries.OWNER.row(id=row.id) if row.is_bot else None


def _under(owner: queries.OwnerRecord | None, viewer: Viewer) -> Viewer:
    """A bot can do no more than its owner."""
    if owner is None:
        return viewer
    return replace(
        viewer,
        owner_id=owner.id,
        suspended=viewer.suspended or owner.is_stopped,
        read_only=viewer.read_only or owner.read_only,
    )


def digest(secret: str) -> str:
    """What is stored in a token's place. Those are long and random, so it need not be slow."""
    return hashlib.sha256(secret.encode()).hexdigest()


def viewer_for_token(token: str, *, origin: str = "") -> tuple[Viewer, list[str]] | None:
    """The token's owner and its scopes, or None if it is unknown, revoked or expired."""
    row = queries.BY_TOKEN.row(checksum=digest(token))
    if row is None or ((owner := _owner_of(row)) and owner.is_stopped):
        return None
    return _under(owner, viewer_from(row, origin)), row.scope.split()


def allow_write(actor: Viewer, limit: Limit, *, reaches_others: bool = True) -> None:
    """The gate that every write by a member passes.

    A read-only member keeps the writes that reach nobody else: undoing, deleting, blocking.
    """
    if not actor.is_authenticated:
        raise Forbidden(_("Sign in first."))
    if actor.suspended:
        raise Forbidden(_("Your account is suspended."))
    if actor.read_only and reaches_others:
        raise Forbidden(_("Your account is read-only for now."))
    if actor.is_rate_limited:
        spend_as_member(limit, actor.owner_id or actor.id)
