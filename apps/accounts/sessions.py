"""The session engine. Sign-ins live in Postgres, so losing Redis signs nobody out."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends import db
from django.utils.crypto import constant_time_compare
from msgspec.structs import replace

from apps.accounts.models import Session, User
from apps.accounts.queries.viewer import BY_SESSION
from apps.accounts.sign_on import came_by_sign_on
from apps.accounts.viewers import Viewer, viewer_from, visitor


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can spell a NUL byte, which PostgreSQL would refuse with an error.
        is_valid = session_key is not None and session_key.isascii() and session_key.isalnum()
        super().__init__(session_key if is_valid else None)

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session: Any = super().create_model_instance(data)
        session.user_id = data.get(SESSION_KEY)
        return session

    def viewer(self) -> Viewer:
        """What `request.user` would tell, in one prepared statement instead of two ORM queries."""
        self.accessed = True  # Has the middleware add `Vary: Cookie`.
        row = BY_SESSION.row(key=self.session_key) if self.session_key else None
        if row is None:
            return visitor()
        sign_in = _sign_in(row.session_data, row.password, settings.SECRET_KEY)
        if not sign_in.is_valid:
            return visitor()
        viewer = viewer_from(row)
        # A suspended member cannot open the pages that set one up, and must be able to appeal.
        if row.lacks_second_factor and not row.suspended and not sign_in.came_by_sign_on:
            return replace(viewer, owes_second_factor=True)
        return viewer


class _SignIn(NamedTuple):
    is_valid: bool
    came_by_sign_on: bool


@lru_cache(maxsize=1000)
def _sign_in(session_data: str, password_hash: str, secret_key: str) -> _SignIn:
    """Cached by all that it depends on, since the two signatures take 5% of a page's time."""
    data = SessionStore().decode(session_data)
    # A new password ends the sign-ins that were made with the old one.
    current = User(password=password_hash).get_session_auth_hash()
    is_valid = constant_time_compare(data.get(HASH_SESSION_KEY, ""), current)
    return _SignIn(is_valid, came_by_sign_on(data))
