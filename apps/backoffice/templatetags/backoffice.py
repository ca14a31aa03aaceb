"""The small pieces that the admin's lists and pages share."""

from datetime import datetime
from typing import Any, Final

from django import template
from django.forms import BoundField
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.accounts.models import User
from apps.backoffice.selectors import latest_tweets
from apps.core import formats
from apps.core.forms import nonce_field
from apps.lists.selectors import public_lists
from apps.media.storage import content_type, poster_name, small_name
from apps.moderation.log_details import detail_of
from apps.moderation.models import Appeal, Case, Kind, Measure, Outcome, Sanction, Verdict
from apps.tweets import parts
from apps.tweets.models import Post

EXCERPT_LENGTH: Final = 200

register = template.Library()
register.filter(detail_of)
register.filter(formats.day)
register.filter(formats.number)
register.filter(latest_tweets)
register.filter(public_lists)
register.filter(small_name)
register.filter(poster_name)
register.filter("is_video", lambda name: content_type(name).startswith("video/"))
register.filter("part_content", parts.content_of)
register.simple_tag(nonce_field)


@register.filter
def hidden_initial(field: BoundField) -> SafeString:
    """Django draws this with a whole field, but not with its choices one by one."""
    return field.as_hidden(only_initial=True)


@register.filter
def admin_url(row: Any) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def excerpt_link(row: Any, text: str, state: str) -> SafeString:
    line = " · ".join(filter(None, text.splitlines()))
    words = Truncator(line).chars(EXCERPT_LENGTH) or _("(no text)")
    link = '<a class="excerpt" href="{}" dir="auto">{}</a> {}'
    return format_html(link, admin_url(row), words, state)


@register.filter
def member_link(member: User | None) -> SafeString | str:
    if member is None:
        return "–"
    return format_html('<a href="{}" dir="ltr">@{}</a>', admin_url(member), member.username)


@register.filter
def post_link(row: Any) -> SafeString | str:
    """For anything that has a `kind` and a `post_id`."""
    if row.post_id is None:
        return ""
    if row.kind == Kind.MESSAGE:
        return str(Kind.MESSAGE.label)
    page = "tweets_tweet" if row.kind == Kind.TWEET else "comments_comment"
    url = reverse(f"admin:{page}_change", args=[row.post_id])
    return format_html('<a href="{}">{}</a>', url, Kind(row.kind).label)


@register.filter
def avatar(member: User) -> SafeString:
    if member.avatar:
        url = reverse("admin:image", args=[small_name(member.avatar)])
    else:
        url = reverse("default_avatar", args=[member.id])
    return format_html('<img class="avatar" src="{}" alt="" width="40" height="40">', url)


@register.filter
def ago(moment: datetime) -> SafeString:
    words = formats.ago(timezone.now() - moment)
    time = '<time datetime="{}" title="{}">{}</time>'
    return format_html(time, moment.isoformat(), exact(moment), words)


@register.filter
def exact(moment: datetime) -> str:
    return formats.moment(moment)


@register.filter
def badges(row: Any) -> SafeString:
    """The state of a member, post, case, appeal or sanction."""
    return pills(*((tone, label) for applies, tone, label in _states(row) if applies))


def pills(*states: tuple[str, Any]) -> SafeString:
    return format_html_join(" ", '<span class="pill {}">{}</span>', states)


def _why_inactive(member: User) -> tuple[str, str]:
    if member.erased_at:
        return "plain", _("Erased")
    if member.may_return:
        return "plain", _("Leaving")
    if hasattr(member, "applicant"):
        return "warn", _("Applicant")
    return "bad", _("Deactivated")


def _states(row: Any) -> list[tuple[Any, str, Any]]:
    now = timezone.now()
    match row:
        case User():
            return [
                (row.is_superuser, "info", _("Administrator")),
                (row.is_staff and not row.is_superuser, "info", _("Moderator")),
                (row.is_bot, "plain", _("Bot")),
                (row.left_at, "warn", _("Former member")),
                *([] if row.is_active else [(True, *_why_inactive(row))]),
                ((row.suspended_until or now) > now, "bad", _("Suspended")),
                ((row.read_only_until or now) > now, "warn", _("Read-only")),
                (row.protected, "plain", _("Protected")),
            ]
        case Post():
            return [
                (row.deleted_at, "plain", _("Deleted")),
                (row.removed_at, "bad", _("Removed")),
                (row.edited_at, "warn", _("Edited")),
                ("warning" in (row.parts or ()), "plain", _("Has a content warning")),
                ("sensitive" in (row.parts or ()), "plain", _("Marked as sensitive")),
                (getattr(row, "locked_by_moderator", False), "warn", _("Locked")),
                (getattr(row, "hidden_at", None), "plain", _("Hidden by the tweet’s author")),
            ]
        case Case():
            return [
                (row.outcome == Outcome.OPEN, "warn", pgettext("not decided yet", "Open")),
                (row.outcome == Outcome.ACTIONED, "good", _("Upheld")),
                (row.outcome == Outcome.DISMISSED, "plain", _("Dismissed")),
                ((row.quiet_until or now) > now, "plain", _("Repeats stopped")),
            ]
        case Appeal():
            return [
                (row.verdict == Verdict.OPEN, "warn", pgettext("not decided yet", "Open")),
                (row.verdict == Verdict.GRANTED, "good", _("Granted")),
                (row.verdict == Verdict.REFUSED, "plain", pgettext("appeal", "Refused")),
            ]
        case Sanction():
            return [
                (row.in_force and row.measure != Measure.WARNING, "bad", _("In force")),
                (row.lifted_at, "good", _("Lifted")),
                (not row.in_force and not row.lifted_at, "plain", _("Ended")),
                (row.wave_id, "plain", _("Spam clean-up")),
                (row.blameless, "plain", _("Not on their record")),
            ]
    return []
