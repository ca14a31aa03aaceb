"""What a mail says, whatever its format. No subject holds a post's or a message's text."""

from collections.abc import Sequence
from typing import Final

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from msgspec import Struct

from apps.accounts.mail import site_link
from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.site import sends_post_text
from apps.messaging.alerts import Alert
from apps.messaging.cards import MessageCard
from apps.notifications.cards import NotificationCard
from apps.notifications.models import Digest, Kind
from apps.notifications.wording import sentence
from apps.posts.selectors import PostCard
from apps.posts.wording import shortened, summary
from apps.tweets.cards import TweetCard

MOST_NOTIFICATIONS_SHOWN: Final = 20
# A site may allow long posts, and Gmail cuts off a mail of over 100 KB, with its footer.
LONGEST_EXCERPT: Final = 500


class Link(Struct):
    label: str
    url: str


class Entry(Struct):
    headline: str
    handle: str
    text: str
    notes: list[str]
    link: Link
    language: str = ""  # Of the text, if it is known.


class Letter(Struct, kw_only=True):
    subject: str
    heading: str
    intro: str = ""
    entries: list[Entry]
    more: Link
    reason: str  # Why the member gets it.


def notifications_letter(viewer: Viewer, cards: Sequence[NotificationCard]) -> Letter:
    with_text, first, others = sends_post_text(), sentence(cards[0], viewer), len(cards) - 1
    # Translators: %(news)s is a sentence such as “Ana liked your tweet”.
    subject = ngettext(
        "%(news)s, and %(count)d more notification",
        "%(news)s, and %(count)d more notifications",
        others,
    )
    shown = cards[:MOST_NOTIFICATIONS_SHOWN]
    more = (
        pgettext("button", "See your notifications")
        if len(shown) == len(cards)
        else _("See the rest")
    )
    reason = _("You get this mail when notifications for @%(username)s stay unread.")
    return Letter(
        subject=formats.fill(subject, news=first, count=others) if others else first,
        heading=ngettext("You have a notification", "You have notifications", len(cards)),
        entries=[_notification(viewer, card, with_text) for card in shown],
        more=Link(more, site_link(reverse("notifications"))),
        reason=reason % {"username": viewer.username},
    )


def messages_letter(viewer: Viewer, alerts: Sequence[Alert]) -> Letter:
    with_text, others = sends_post_text(), len(alerts) - 1
    first = alerts[0].sentence(with_name=False)
    subject = ngettext(
        "%(news)s, and %(count)d more conversation is unread",
        "%(news)s, and %(count)d more conversations are unread",
        others,
    )
    count = sum(len(alert.message_ids) for alert in alerts)
    reason = _("You get this mail when messages to @%(username)s stay unread.")
    return Letter(
        subject=formats.fill(subject, news=first, count=others) if others else first,
        heading=ngettext("You have a message", "You have messages", count),
        entries=[_conversation(alert, with_text) for alert in alerts[:MOST_NOTIFICATIONS_SHOWN]],
        more=Link(_("See your messages"), site_link(reverse("messages"))),
        reason=reason % {"username": viewer.username},
    )


def digest_letter(viewer: Viewer, cards: Sequence[TweetCard], frequency: str) -> Letter:
    with_text = sends_post_text()
    if frequency == Digest.DAILY:
        heading = _("Your daily digest")
        reason = _("You get this digest for @%(username)s once a day, if you missed anything.")
    else:
        heading = _("Your weekly digest")
        reason = _("You get this digest for @%(username)s once a week, if you missed anything.")
    authors = {(card.retweet_of or card).author.id: card.retweet_of or card for card in cards}
    name, others = next(iter(authors.values())).author.display_name, len(authors) - 1
    subject = _("What you missed from %(name)s")
    if others:
        subject = ngettext(
            "What you missed from %(name)s and %(count)d other",
            "What you missed from %(name)s and %(count)d others",
            others,
        )
    return Letter(
        subject=formats.fill(subject, name=name, count=others),
        heading=heading,
        intro=_("The best of what you missed from the people and tags you follow."),
        entries=[_tweet(card, with_text) for card in cards],
        more=Link(_("Go to Home"), site_link(reverse("home"))),
        reason=reason % {"username": viewer.username},
    )


def _notification(viewer: Viewer, card: NotificationCard, with_text: bool) -> Entry:
    post = card.comment or card.tweet
    text, notes = _content(post) if post and with_text else ("", [])
    link = Link(_("Read it") if post else _("Have a look"), card.url)
    if card.kind == Kind.FOLLOW_REQUEST:
        link = Link(_("Answer the request"), site_link(reverse("settings_requests")))
    handle = f"@{card.actors[0].username}" if card.actors else ""
    return Entry(sentence(card, viewer), handle, text, notes, link, (post and post.language) or "")


def _conversation(alert: Alert, with_text: bool) -> Entry:
    text, notes = _content(alert.newest) if with_text else ("", [])
    if earlier := len(alert.message_ids) - 1:
        note = ngettext("%(count)d earlier message", "%(count)d earlier messages", earlier)
        notes.append(formats.fill(note, count=earlier))
    link = Link(_("Open the conversation"), site_link(alert.path))
    handle = f"@{alert.newest.sender.username}"
    return Entry(alert.sentence(with_name=with_text), handle, text, notes, link)


def _tweet(entry: TweetCard, with_text: bool) -> Entry:
    card = entry.retweet_of or entry
    text, notes = _content(card) if with_text else ("", [])
    if entry.retweet_of:
        notes.append(_("Retweeted by @%(username)s") % {"username": entry.author.username})
    elif entry.followed_tags:
        notes.append(_("You follow #%(tag)s") % {"tag": entry.followed_tags[0]})
    if likes := card.like_count:
        notes.append(
            formats.fill(ngettext("%(count)d like", "%(count)d likes", likes), count=likes)
        )
    if count := card.comment_count - card.continuation_count:
        notes.append(
            formats.fill(ngettext("%(count)d comment", "%(count)d comments", count), count=count)
        )
    author = card.author
    return Entry(
        author.display_name,
        f"@{author.username}",
        text,
        notes,
        Link(_("Read it"), card.url),
        card.language or "",
    )


def _content(post: PostCard | MessageCard) -> tuple[str, list[str]]:
    """Its text, and notes on what a mail cannot show. A warning stands for all of that."""
    if not isinstance(post, MessageCard) and post.muted:
        return "", [post.muted.notice]
    if post.warning:
        return "", [summary(post)]
    notes = []
    if count := len(post.images):
        notes.append(
            formats.fill(ngettext("%(count)d image", "%(count)d images", count), count=count)
        )
    if post.video:
        notes.append(_("Video"))
    if post.poll:
        notes.append(_("Poll"))
    if isinstance(post, TweetCard) and post.quote:
        notes.append(_("Quotes @%(username)s") % {"username": post.quote.author.username})
    if isinstance(post, MessageCard) and (post.tweet or post.tweet_hidden):
        notes.append(_("A tweet"))
    return shortened(post.text, LONGEST_EXCERPT), notes
