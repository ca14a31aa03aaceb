"""Writing everything that is a member's into one zip. docs/moving.md describes its files."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Final
from zipfile import ZIP_DEFLATED

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import asdict, replace

from apps.accounts.models import FormerUsername, Identity, User
from apps.accounts.profile_fields import fields_of
from apps.accounts.time_zones import time_zone_of
from apps.accounts.viewers import Viewer, viewer_for_user
from apps.bots.selectors import bots
from apps.comments.models import Comment, CommentLike
from apps.core.ids import time_of
from apps.core.paging import every_item
from apps.core.url_templates import url_template
from apps.directory.models import Dismissal
from apps.follows.models import Follow
from apps.media.export_zip import ExportZip
from apps.moderation.selectors import my_reports, my_sanctions
from apps.muting import files as muted_words
from apps.notifications.preferences.selectors import preferences_of
from apps.notifications.selectors import read_up_to, ungrouped_notifications
from apps.push.selectors import devices
from apps.scheduling import selectors as scheduling
from apps.scim import selectors as scim
from apps.timelines.markers import get_marker
from apps.transfer.archives import roost
from apps.transfer.list_files import ALL_LISTS
from apps.transfer.message_files import write_messages
from apps.transfer.reading_files import exported_files
from apps.tweets import history, parts
from apps.tweets.models import LIVE, Bookmark, CommentPolicy, Like, Pin, ThreadSubscription, Tweet
from apps.webhooks.selectors import webhooks

_PROFILE: Final = ("username", "display_name", "bio", "link", "email", "protected", "date_joined")
_LANGUAGES: Final = ("language", "browser_language", "posting_language")
_IDENTITY: Final = ("issuer", "subject", "object_id", "name", "email", "created_at")


def write_export(member: User, file: IO[bytes], *, with_messages: bool = True) -> None:
    viewer = viewer_for_user(member.id, origin=settings.ROOST_LINK_URL)
    with ExportZip(file, "w", ZIP_DEFLATED) as zip_:
        zip_.writestr(roost.MANIFEST, msgspec.json.format(_manifest(zip_, member, viewer)))
        _write_posts(zip_, roost.TWEETS, Tweet.objects.filter(author=member), _tweets(member))
        _write_posts(zip_, roost.COMMENTS, Comment.objects.filter(author=member), _comments(member))
        if with_messages:
            write_messages(zip_, viewer)
        for part in parts.PARTS:
            part.export_owned_by(member.id, zip_)
        for name, rows, kind in (
            ("likes.json", Like.objects.order_by("id"), "tweet"),
            ("comment_likes.json", CommentLike.objects.order_by("comment_id"), "comment"),
            ("bookmarks.json", Bookmark.objects.order_by("id"), "tweet"),
        ):
            ids = rows.filter(user=member).values_list(f"{kind}_id", flat=True).iterator()
            zip_.add_json(name, ({"id": id_, "url": _url(kind, id_)} for id_ in ids))
        zip_.add_json("scheduled_posts.json", scheduling.exported(viewer=viewer))
        zip_.add_json("notifications.json", _notifications(viewer))
        zip_.writestr("notification_settings.json", _notification_settings(member))
        zip_.writestr("read_markers.json", _read_markers(viewer))
        zip_.add_json(muted_words.FILE_NAME, muted_words.exported(viewer=viewer))
        zip_.add_json("push_devices.json", devices(viewer=viewer))
        zip_.add_json("sign_on.json", Identity.objects.filter(user=member).values(*_IDENTITY))
        as_member = replace(viewer, is_staff=False)  # The site's are not theirs.
        zip_.add_json("bots.json", bots(viewer=as_member))
        zip_.add_json("webhooks.json", webhooks(viewer=as_member))
        if provisioned := scim.exported(member.id):
            zip_.writestr(
                "provisioning.json", msgspec.json.format(msgspec.json.encode(provisioned))
            )
        zip_.add_json("reports.json", every_item(my_reports, viewer=viewer))
        zip_.add_json("sanctions.json", every_item(my_sanctions, viewer=viewer))
        for name, content in exported_files(member.id).items():
            zip_.writestr(name, content)
        for each in ALL_LISTS:
            zip_.writestr(each.name, each.content(member.id))


def _manifest(zip_: ExportZip, member: User, viewer: Viewer) -> bytes:
    profile = {name: getattr(member, name) for name in _PROFILE}
    for kind in ("avatar", "banner"):
        name = getattr(member, kind)
        profile[kind] = zip_.add_file(name, f"images/{kind}.webp") if name else None
    former = FormerUsername.objects.filter(user=member).order_by("given_up_at")
    profile["former_usernames"] = list(former.values_list("name", flat=True))
    profile["time_zone"] = time_zone_of(viewer=viewer)
    profile |= {name: getattr(member, name) or None for name in _LANGUAGES}
    profile["fields"] = fields_of(member)
    profile["discoverable"] = member.discoverable
    dismissed = Dismissal.objects.filter(source=member).order_by("id")
    profile["dismissed_suggestions"] = list(dismissed.values_list("target__username", flat=True))
    pin = Pin.objects.filter(user=member).first()
    return msgspec.json.encode(
        {
            "format": roost.FORMAT,
            "site": settings.ROOST_LINK_URL,
            "members_only": viewer.site.members_only,
            "exported_at": timezone.now(),
            "profile": profile | {"pinned_id": pin and pin.tweet_id},
        }
    )


def _notification_settings(member: User) -> bytes:
    threads = ThreadSubscription.objects.filter(user=member).order_by("id")
    bells = Follow.objects.filter(source=member, notify=True).order_by("id")
    chosen = asdict(preferences_of(member.id)) | {
        "threads": [
            {"id": id_, "url": _url("tweet", id_), "following": not muted, "muted": muted}
            for id_, muted in threads.values_list("tweet_id", "muted")
        ],
        "notifying": list(bells.values_list("target__username", flat=True)),
    }
    return msgspec.json.format(msgspec.json.encode(chosen))


def _read_markers(viewer: Viewer) -> bytes:
    home, notification_id = get_marker(viewer=viewer), read_up_to(viewer=viewer)
    markers = {
        "home": home and {"last_read_id": home.last_read_id, "updated_at": home.updated_at},
        "notifications": {"last_read_id": notification_id} if notification_id else None,
    }
    return msgspec.json.format(msgspec.json.encode(markers))


def _write_posts(
    zip_: ExportZip,
    path: str,
    rows: QuerySet[Tweet] | QuerySet[Comment],
    posts: Iterable[roost.ExportedTweet | roost.ExportedComment],
) -> None:
    """Every post has a field for every part, which is empty if it lacks that part."""
    # What a moderator removed may be illegal to hand to anybody, so only its text is exported.
    exported = parts.export(rows.filter(LIVE).exclude(parts=None).only("parts"), zip_)
    empty = {part.name: getattr(parts.PartCards(), part.name) for part in parts.PARTS}
    edited = dict(rows.exclude(edited_at=None).values_list("id", "edited_at"))
    zip_.add_json(
        path,
        (
            asdict(post) | empty | exported.get(post.id, {}) | _edits(post.id, edited.get(post.id))
            for post in posts
        ),
    )


def _edits(post_id: int, edited_at: datetime | None) -> dict[str, object]:
    versions = [
        {name: value for name, value in asdict(version).items() if name != "html"}
        for version in history.earlier_versions(post_id, edited_at)
    ]
    return {"edited_at": edited_at, "history": versions}


def _tweets(member: User) -> Iterator[roost.ExportedTweet]:
    tweets = Tweet.objects.filter(author=member, deleted_at=None).order_by("id")
    rows = tweets.values_list(
        "id",
        "text",
        "quote_id",
        "retweet_of_id",
        "removed_at",
        "comment_policy",
        "locked_by_author",
        "language",
    )
    for id_, text, quote_id, retweet_of_id, removed_at, policy, locked, language in rows.iterator():
        yield roost.ExportedTweet(
            id=id_,
            created_at=time_of(id_),
            text=text,
            quote_url=_url("tweet", quote_id) if quote_id else None,
            retweet_url=_url("tweet", retweet_of_id) if retweet_of_id else None,
            removed=removed_at is not None,
            comment_policy=CommentPolicy(policy),
            locked=locked,
            language=language,
        )


def _comments(member: User) -> Iterator[roost.ExportedComment]:
    comments = Comment.objects.filter(author=member, deleted_at=None).order_by("id")
    for comment in comments.defer("html").iterator():
        yield roost.ExportedComment(
            id=comment.id,
            created_at=comment.created_at,
            text=comment.text,
            tweet_id=comment.tweet_id,
            answers_id=comment.reply_to_id or comment.parent_id or comment.tweet_id,
            removed=comment.removed_at is not None,
            # Under another's tweet, hiding is that member's business, and nobody is told of it.
            hidden=comment.hidden_at is not None
            and Tweet.objects.filter(id=comment.tweet_id, author=member).exists(),
            continues=comment.continues,
            language=comment.language,
        )


def _notifications(viewer: Viewer) -> Iterator[object]:
    """Those that the member may see, without the words of other people."""
    for card in every_item(ungrouped_notifications, viewer=viewer):
        yield {
            "id": card.id,
            "created_at": card.created_at,
            "kind": card.kind,
            "actor": card.actors[0].username if card.actors else None,
            "url": card.url,
        }


def _url(kind: str, id_: int) -> str:
    """By id alone, so that it tells nothing of an author whom the member may no longer see."""
    route = "tweet_by_id" if kind == "tweet" else "permalink"
    return settings.ROOST_LINK_URL + url_template(route) % id_
