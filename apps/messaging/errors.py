from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core.errors import Forbidden
from apps.messaging.cards import Refusal
from apps.messaging.limits import MAX_UNANSWERED


class Refused(Forbidden):
    """A block, a setting, a declined request and an unknown name all read alike."""

    def __init__(self, refusal: Refusal, username: str = "") -> None:
        super().__init__(explain(refusal, username))


def explain(refusal: Refusal, username: str = "") -> str:
    if refusal == "off":
        return _("Messages are turned off on this site.")
    if refusal == "waiting":
        sentence = ngettext(
            "You have sent %(count)d message without an answer. Wait for one first.",
            "You have sent %(count)d messages without an answer. Wait for one first.",
            MAX_UNANSWERED,
        )
        return sentence % {"count": MAX_UNANSWERED}
    if username:
        return _("You cannot send messages to @%(username)s.") % {"username": username}
    return _("You cannot send messages to this member.")
