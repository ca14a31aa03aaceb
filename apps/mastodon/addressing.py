"""Whom a `direct` status is for. In Mastodon any mention adds a reader, and here none does."""

import re
from typing import Final

from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.errors import Invalid
from apps.core.text import find_spans
from apps.messaging.cards import ConversationCard

# Mastodon's members may write a name with its site, which here is no mention.
_WITH_SITE: Final = re.compile(r"(@\w+)@[\w.:-]+")


def addressees(text: str) -> list[str]:
    """The names with which a text starts. One that comes later is only talked about."""
    names, end = [], 0
    for span in find_spans(text):
        if span.kind != "mention" or text[end : span.start].strip(", \t\r\n"):
            break
        names.append(span.value.lower())
        end = span.end
    return names


def check_new(names: list[str]) -> None:
    if not names:
        raise Invalid("status", _("Start a direct message with the @names of those it is for."))


def check_reply(viewer: Viewer, text: str, card: ConversationCard) -> None:
    """Apps fill in everybody's name, so an answer that lacks some was meant to leave them out."""
    text = _WITH_SITE.sub(r"\1", text)
    others = {other.username.lower() for other in card.others}
    mentioned = {span.value.lower() for span in find_spans(text) if span.kind == "mention"}
    # In Mastodon a name addresses its owner wherever it stands, as in "Just for you, @ana".
    named = set(addressees(text)) - {viewer.username.lower()} or mentioned & others
    if named and not named >= others:
        message = _(
            "An answer goes to everybody in this conversation, so also to %(names)s. Start it with "
            "all of their names or with none, or write a new message."
        )
        left_out = formats.listed(f"@{name}" for name in sorted(others - named))
        raise Invalid("status", message % {"names": left_out})
