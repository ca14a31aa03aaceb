"""The browsers in which a member is signed in. Each is noted once, as it signs in."""

import hashlib
import time
from datetime import UTC, datetime
from typing import Final

from django.contrib.auth import HASH_SESSION_KEY
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.accounts.limits import address_of
from apps.accounts.models import Session, User
from apps.accounts.sessions import SessionStore
from apps.accounts.viewers import Viewer

_NOTE: Final = "sign_in"

# The first match wins: browsers also name those that they descend from.
_BROWSERS: Final = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser/": "Samsung Internet",
    "Firefox/": "Firefox",
    "FxiOS/": "Firefox",
    "Chrome/": "Chrome",
    "CriOS/": "Chrome",
    "Safari/": "Safari",
}
_SYSTEMS: Final = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "CrOS": "ChromeOS",
    "Macintosh": "macOS",
    "Linux": "Linux",
}


class SignIn(Struct):
    id: int
    device: str
    address: str | None
    created_at: datetime | None
    current: bool  # The browser that is asking.


def note_sign_in(request: HttpRequest) -> None:
    agent = request.META.get("HTTP_USER_AGENT", "")
    names = [
        next((name for sign, name in known.items() if sign in agent), None)
        for known in (_BROWSERS, _SYSTEMS)
    ]
    request.session[_NOTE] = [", ".join(filter(None, names)), address_of(request), time.time()]


def sign_in_id(session_key: str) -> int:
    """A number to know a sign-in by, from which its key cannot be found."""
    return int.from_bytes(hashlib.sha256(session_key.encode()).digest()[:6])


def sign_ins(*, viewer: Viewer, session_key: str | None = None) -> list[SignIn]:
    """The one with this key first, then the newest."""
    password_hash = User.objects.get(id=viewer.id).get_session_auth_hash()
    sessions = Session.objects.filter(user_id=viewer.id, expire_date__gt=timezone.now())
    found = []
    for session in sessions.order_by("-expire_date"):
        data = SessionStore().decode(session.session_data)
        # One that was made with an earlier password is over, though its row remains.
        if data.get(HASH_SESSION_KEY) == password_hash:
            device, address, at = data.get(_NOTE, ("", None, None))
            found.append(
                SignIn(
                    id=sign_in_id(session.session_key),
                    device=device or _("Unknown browser"),
                    address=address,
                    created_at=datetime.fromtimestamp(at, UTC) if at else None,
                    current=session.session_key == session_key,
                )
            )
    return sorted(found, key=lambda sign_in: not sign_in.current)
