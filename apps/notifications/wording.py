"""A notification as a sentence, for pages, push and mail alike."""

from collections.abc import Callable

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.cards import Author
from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.text.direction import isolated
from apps.notifications.cards import NotificationCard
from apps.notifications.models import Kind


def sentence(
    card: NotificationCard,
    viewer: Viewer,
    name: Callable[[Author], str] = lambda actor: isolated(actor.display_name),
    text: Callable[[str], str] = str,
) -> str:
    """Plain text. For HTML, `name` draws an actor, and `text` is markupsafe's `escape`."""
    if not card.actors:
        return text(card.notice_sentence)
    return text(_pattern(card, viewer)) % {"who": _names(card, name, text)}


def _pattern(card: NotificationCard, viewer: Viewer) -> str:
    actors = card.actor_count  # In many languages, the verb agrees with them.
    match card.kind:
        case Kind.LIKE if card.comment:
            # Translators: %(who)s is “Ana”, or “Ana and 2 others”. The form follows how many.
            return ngettext("%(who)s liked your comment", "%(who)s liked your comment", actors)
        case Kind.LIKE:
            return ngettext("%(who)s liked your tweet", "%(who)s liked your tweet", actors)
        case Kind.RETWEET:
            return ngettext("%(who)s retweeted you", "%(who)s retweeted you", actors)
        case Kind.QUOTE:
            return _("%(who)s quoted you")
        case Kind.MENTION:
            return _("%(who)s mentioned you")
        case Kind.COMMENT:
            return _("%(who)s commented on your tweet")
        case Kind.REPLY:
            return _("%(who)s replied to your comment")
        case Kind.THREAD:
            return _("%(who)s commented in a thread that you follow")
        case Kind.TWEET:
            return _("%(who)s tweeted")
        case Kind.FOLLOW:
            return ngettext("%(who)s followed you", "%(who)s followed you", actors)
        case Kind.FOLLOW_REQUEST:
            return _("%(who)s asked to follow you")
        case Kind.FOLLOW_APPROVED:
            return _("%(who)s approved your request to follow")
        case Kind.POLL if card.actors[0].id == viewer.id:
            return _("Your poll has ended")
        case Kind.POLL:
            return _("A poll by %(who)s that you voted in has ended")
    raise ValueError(f"No sentence is written for {card.kind}.")


def _names(
    card: NotificationCard, name: Callable[[Author], str], text: Callable[[str], str]
) -> str:
    first, others = name(card.actors[0]), card.actor_count - 1
    if card.more_actors:
        pattern = ngettext(
            "%(name)s and %(count)d+ other", "%(name)s and %(count)d+ others", others
        )
        return formats.fill(text(pattern), name=first, count=others)
    if not others:
        return first
    if len(card.actors) == 2:
        return text(_("%(name)s and %(other)s")) % {"name": first, "other": name(card.actors[1])}
    pattern = ngettext("%(name)s and %(num)d other", "%(name)s and %(num)d others", others)
    return formats.fill(text(pattern), name=first, num=others)
