"""Conversations and messages in a few words, where they cannot be drawn whole."""

from typing import Final

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from markupsafe import Markup, escape

from apps.core import formats
from apps.messaging.cards import ConversationCard, MessageCard
from apps.messaging.models import Message
from apps.posts.wording import shortened

NAMES_IN_TITLE: Final = 3
GIST_LENGTH: Final = 160


def message_path(message: MessageCard) -> str:
    return f"{reverse('conversation', args=[message.conversation_id])}?at={message.id}"


def title_of(conversation: ConversationCard) -> str:
    """A group's name, or else who is in it."""
    if conversation.name:
        return conversation.name
    if not conversation.others:
        return (
            _("Only you")
            if conversation.is_group and conversation.size == 1
            else _("Unavailable member")
        )
    named = conversation.others[:NAMES_IN_TITLE]
    if (more := conversation.size - 1 - len(named)) <= 0:
        return formats.listed(each.display_name for each in named)
    names = formats.enumerated(each.display_name for each in named)
    sentence = ngettext("%(names)s and %(count)d other", "%(names)s and %(count)d others", more)
    return sentence % {"names": names, "count": more}


def event_of(line: MessageCard) -> Markup:
    """What a line about a group says."""
    kinds = Message.Kind
    if line.kind == kinds.ADDED:
        sentence = _("%(name)s added %(other)s, who sees only what is sent from here on")
    elif line.kind == kinds.REMOVED:
        sentence = _("%(name)s removed %(other)s")
    elif line.kind == kinds.LEFT:
        sentence = _("%(name)s left")
    elif line.kind == kinds.STARTED:
        sentence = _("%(name)s started the group")
    elif line.text:
        sentence = _("%(name)s named the group “%(title)s”")
    else:
        sentence = _("%(name)s removed the group’s name")
    # Translators: Stands for %(other)s in “%(name)s added %(other)s”.
    other = line.subject.display_name if line.subject else _("somebody")
    words = {"name": line.sender.display_name, "other": other, "title": line.text}
    return escape(sentence) % {key: Markup("<bdi>%s</bdi>") % each for key, each in words.items()}


def gist_of(message: MessageCard) -> str:
    """A message in one line, where nothing can be unfolded or shown."""
    if message.deleted:
        return _("Deleted message")
    if message.warning:
        return _("Content warning: %(warning)s") % {"warning": message.warning}
    if message.text:
        return shortened(message.text, GIST_LENGTH)
    if message.withheld:
        return _("An attachment")
    return _("A video") if message.video else _("An image") if message.images else _("A tweet")
