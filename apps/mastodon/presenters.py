"""Builds Mastodon's entities from Roost's cards.

Every home timeline passes here. CPython builds a dict for a call with more than 15 keywords, which
takes nearly twice as long, so the fields that few accounts and statuses have are set afterwards.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import Final

from django.utils.translation import gettext as _
from msgspec.structs import replace

from apps.accounts.card_urls import without_svg
from apps.accounts.cards import Author
from apps.accounts.profile_fields import LINK_FIELD, ProfileField, from_json
from apps.accounts.viewers import Viewer
from apps.announcements.cards import AnnouncementCard
from apps.comments.cards import CommentCard
from apps.comments.queries.threads import PLACES, PlaceRecord
from apps.core.db.per_viewer import PerViewer
from apps.core.text.markdown import with_origin
from apps.core.url_templates import url_template
from apps.follows.cards import RelationshipCard, UserCard
from apps.mastodon import filters, markup
from apps.mastodon.entities import (
    Account,
    Announcement,
    Field,
    Notification,
    Relationship,
    Status,
    StatusEdit,
)
from apps.mastodon.languages import code_of
from apps.mastodon.parts import add_parts
from apps.mastodon.times import timestamp
from apps.muting.rules import rules_of
from apps.notifications.cards import NotificationCard
from apps.notifications.mastodon import NOTIFICATION_TYPES
from apps.posts.conversations import places
from apps.posts.selectors import PostCard
from apps.tweets.cards import TweetCard, Version
from apps.tweets.muting import words_in
from apps.tweets.profiles import Profile, from_rows, profiles_and_mutes
from apps.tweets.queries.profiles import PROFILES

Card = PostCard | NotificationCard

_PROFILES: Final = PerViewer(PROFILES)
_PLACES: Final = PerViewer(PLACES)


def visibility(protected: bool) -> str:
    return "private" if protected else "public"


def _account(
    viewer: Viewer, author: Author, profile: Profile | UserCard, fields: Sequence[Field]
) -> Account:
    origin, id_, name = viewer.urls.origin, str(author.id), author.username
    avatar = without_svg(origin, id_, author.avatar_url)
    header = profile.banner_url or origin + url_template("default_banner_png") % id_
    note, _mentions, _tags = markup.convert(origin, profile.bio_html)
    entity = Account(
        id=id_,
        username=name,
        acct=name,
        display_name=author.display_name,
        url=origin + url_template("profile") % name,
        note=note,
        avatar=avatar,
        avatar_static=avatar,
        header=header,
        header_static=header,
        locked=author.protected,
        created_at=timestamp(profile.created_at),
        followers_count=profile.follower_count,
        following_count=profile.following_count,
        statuses_count=profile.tweet_count,
    )
    entity.discoverable = profile.discoverable
    entity.bot = author.bot
    if author.former:  # Apps have no label for it, and show only the name beside a status.
        entity.display_name = _("%(name)s (former member)") % {"name": author.display_name}
    if fields:
        entity.fields = fields
    if profile.link:
        entity.fields = [*fields, Field(name=LINK_FIELD, value=_link(profile.link))]
    return entity


def _fields(origin: str, fields: Iterable[ProfileField]) -> tuple[Field, ...]:
    return tuple(Field(name=f.name, value=markup.inline(origin, f.value_html)) for f in fields)


@lru_cache(maxsize=512)
def _stored_fields(origin: str, column: str | None) -> tuple[Field, ...]:
    """Spares lists of statuses the conversion. The key is the content, so none can be stale."""
    return _fields(origin, from_json(column))


def _author_account(viewer: Viewer, author: Author, profile: Profile) -> Account:
    fields = profile.fields_json and _stored_fields(viewer.urls.origin, profile.fields_json)
    return _account(viewer, author, profile, fields or ())


def account(viewer: Viewer, card: UserCard) -> Account:
    return _account(viewer, card, card, _fields(viewer.urls.origin, card.fields))


def accounts(viewer: Viewer, cards: Iterable[UserCard]) -> list[Account]:
    return [account(viewer, card) for card in cards]


def relationship(viewer: Viewer, card: RelationshipCard) -> Relationship:
    hides_retweets = card.id in rules_of(viewer).retweeter_ids
    return Relationship(
        id=str(card.id),
        following=card.following,
        showing_reblogs=(card.following or card.requested) and not hides_retweets,
        followed_by=card.followed_by,
        requested=card.requested,
        requested_by=card.requested_by,
        muting=card.muting,
        muting_notifications=card.muting,
        blocking=card.blocking,
        notifying=card.notifying,
    )


def status(viewer: Viewer, post: PostCard) -> Status:
    return builder_for(viewer, [post]).status(post)


def statuses(viewer: Viewer, posts: Sequence[PostCard]) -> list[Status]:
    return list(map(builder_for(viewer, posts).status, posts))


def status_edits(viewer: Viewer, post: PostCard, versions: Iterable[Version]) -> list[StatusEdit]:
    builder = builder_for(viewer, [post])
    edits = []
    for each in versions:
        then = builder.status(
            replace(post, html=each.html, warning=each.warning, sensitive=each.sensitive)
        )
        for media in then.media_attachments:
            media.description = each.descriptions.get(media.id) or None
        edits.append(
            StatusEdit(
                created_at=timestamp(each.created_at),
                account=then.account,
                content=then.content,
                spoiler_text=then.spoiler_text,
                sensitive=then.sensitive,
                media_attachments=then.media_attachments,
                emojis=(),
                poll=then.poll,
            )
        )
    return edits


def notifications(viewer: Viewer, cards: Sequence[NotificationCard]) -> list[Notification]:
    return list(map(builder_for(viewer, cards).notification, cards))


def announcement(notice: NotificationCard, *, read: bool) -> Announcement:
    content = f"<p>{escape(notice.notice_sentence)}: {_link(notice.url)}</p>"
    time = timestamp(notice.created_at)
    return Announcement(
        id=str(notice.id), content=content, published_at=time, updated_at=time, read=read
    )


def site_announcement(viewer: Viewer, card: AnnouncementCard) -> Announcement:
    """It has no `ends_at`, which apps would show as the date of an event."""
    return Announcement(
        id=str(card.id),
        content=with_origin(card.html, viewer.urls.origin),
        published_at=timestamp(card.created_at),
        updated_at=timestamp(card.updated_at),
        read=card.dismissed,
    )


def builders_for(
    viewers: Sequence[Viewer], cards: Sequence[Iterable[Card | Author]]
) -> list["StatusBuilder"]:
    """A builder for each viewer's cards, in two statements however many viewers there are."""
    needs = [_Needs(each) for each in cards]
    author_ids: dict[int, set[int]] = defaultdict(set)
    thread_ids: dict[int, set[int]] = defaultdict(set)
    comment_ids: dict[int, set[int]] = defaultdict(set)
    for viewer, each in zip(viewers, needs, strict=True):
        author_ids[viewer.id].update(each.authors)
        thread_ids[viewer.id].update(each.thread_ids)
        comment_ids[viewer.id].update(each.comment_ids)
    profiles, placed = _PROFILES.rows(author_ids, threads=thread_ids), _PLACES.rows(comment_ids)
    return [
        StatusBuilder(
            viewer,
            each.authors,
            *from_rows(viewer, profiles[viewer.id]),
            {row.id: row for row in placed[viewer.id]},
        )
        for viewer, each in zip(viewers, needs, strict=True)
    ]


def builder_for(viewer: Viewer, cards: Iterable[Card | Author]) -> "StatusBuilder":
    """Loads what the cards lack in bulk: one statement for authors, and one for comments."""
    needs = _Needs(cards)
    return StatusBuilder(
        viewer,
        needs.authors,
        *profiles_and_mutes(viewer=viewer, author_ids=needs.authors, thread_ids=needs.thread_ids),
        places(viewer=viewer, comment_ids=needs.comment_ids),
    )


class _Needs:
    """What must be looked up before these cards can become entities."""

    def __init__(self, cards: Iterable[Card | Author]) -> None:
        self.authors: dict[int, Author] = {}
        self.thread_ids: set[int] = set()
        self.comment_ids: list[int] = []
        for card in cards:
            if isinstance(card, Author):
                self.authors[card.id] = card
                continue
            if isinstance(card, NotificationCard):
                self.authors[card.actors[0].id] = card.actors[0]
                post = card.tweet or card.comment
                if post is None:
                    continue
            else:
                post = card
            self.thread_ids.add(_thread_id(post))
            if post.author:
                self.authors[post.author.id] = post.author
            if isinstance(post, CommentCard):
                self.comment_ids.append(post.id)
            elif post.retweet_of:
                self.authors[post.retweet_of.author.id] = post.retweet_of.author


class StatusBuilder:
    def __init__(
        self,
        viewer: Viewer,
        authors: dict[int, Author],
        profiles: dict[int, Profile],
        muted_ids: Collection[int],
        places: dict[int, PlaceRecord],
    ) -> None:
        self.viewer, self.rules = viewer, rules_of(viewer)
        self.muted_ids = muted_ids
        self.origin = viewer.urls.origin
        self.accounts = {
            id_: _author_account(viewer, authors[id_], profiles[id_]) for id_ in authors
        }
        self.pinned_id = profiles[viewer.id].pinned_id if viewer.id in profiles else None
        self.places = places

    def notification(self, card: NotificationCard) -> Notification:
        post = card.tweet or card.comment
        return Notification(
            id=str(card.id),
            type=NOTIFICATION_TYPES[card.kind],
            created_at=timestamp(card.created_at),
            account=self.accounts[card.actors[0].id],
            status=self.status(post) if post else None,
        )

    def status(self, post: PostCard) -> Status:
        if isinstance(post, CommentCard):
            status = self._comment(post, self.places[post.id])
        else:
            status = self._tweet(post)
        add_parts(status, post)
        if self.muted_ids:
            status.muted = _thread_id(post) in self.muted_ids
        # Usually the loader has already marked the posts that have any of the words.
        if self.rules.has_words and (post.muted or not self.rules.always_marks):
            status.filtered = filters.results(words_in(self.viewer, post, self.rules))
        status.language = code_of(post.language)
        if post.edited_at:
            status.edited_at = timestamp(post.edited_at)
        return status

    def _tweet(self, tweet: TweetCard) -> Status:
        content, mentions, tags = markup.convert(self.origin, tweet.html)
        if tweet.quote or tweet.quote_hidden:
            content += quote_html(tweet.quote, hidden=tweet.quote_hidden)
        original, author = tweet.retweet_of, tweet.author
        status = Status(
            id=str(tweet.id),
            # A retweet's card has its original's address, and apps tell statuses apart by `uri`.
            uri=self.origin + url_template("tweet", 2) % (author.username, tweet.id)
            if original
            else tweet.url,
            url=tweet.url,
            created_at=timestamp(tweet.created_at),
            account=self.accounts[author.id],
            visibility=visibility(author.protected),
            content=content,
            mentions=mentions,
            tags=tags,
            favourites_count=tweet.like_count,
            replies_count=tweet.comment_count,
            favourited=tweet.liked,
            reblogs_count=tweet.retweet_count,
            reblogged=tweet.retweeted,
            bookmarked=tweet.bookmarked,
        )
        status.pinned = tweet.id == self.pinned_id
        if original:
            status.reblog = self.status(original)
        return status

    def _comment(self, comment: CommentCard, place: PlaceRecord) -> Status:
        assert comment.author, "A placeholder is no status."
        content, mentions, tags = markup.convert(self.origin, comment.html)
        return Status(
            id=str(comment.id),
            uri=comment.url,
            url=comment.url,
            created_at=timestamp(comment.created_at),
            account=self.accounts[comment.author.id],
            visibility=visibility(place.protected),
            content=content,
            mentions=mentions,
            tags=tags,
            favourites_count=comment.like_count,
            replies_count=comment.reply_count,
            favourited=comment.liked,
            in_reply_to_id=str(place.answers_id),
            in_reply_to_account_id=str(id_) if (id_ := place.answers_author_id) else None,
        )


def quote_html(quoted: TweetCard | None, *, hidden: bool) -> str:
    if hidden:
        return f"<p>RE: {escape(_('a tweet that is not available'))}</p>"
    return f"<p>RE: {_link(quoted.url)}</p>" if quoted else ""


def _thread_id(post: PostCard) -> int:
    return post.tweet_id if isinstance(post, CommentCard) else (post.retweet_of or post).id


def _link(url: str) -> str:
    url = escape(url)
    return f'<a href="{url}" rel="nofollow noopener ugc">{url}</a>'
