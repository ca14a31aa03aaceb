"""Why a delivery got no answer. A code is stored, so that it is worded in its reader's language."""

from typing import Final

from django.utils.translation import gettext as _

from apps.core.outgoing.errors import Refused, RequestFailed, TimedOut

REFUSED: Final = "refused"
TIMED_OUT: Final = "timed_out"
MAX_CAUSE_LENGTH: Final = 200


def stored_form(error: RequestFailed) -> str:
    """A code, or else the cause in the network library's own words."""
    if isinstance(error, Refused):
        return REFUSED
    if isinstance(error, TimedOut):
        return TIMED_OUT
    # A protocol error quotes the bytes that it could not read.
    cause = str(error.__cause__ or "") or str(error)
    return cause.partition("b'")[0][:MAX_CAUSE_LENGTH] or type(error).__name__


def explain(stored: str) -> str:
    if stored == REFUSED:
        return _("This site may not send to that address.")
    if stored == TIMED_OUT:
        return _("The answer took too long.")
    return stored and _("The request failed: %(cause)s") % {"cause": stored}
