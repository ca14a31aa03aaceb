"""PostgreSQL's advisory locks, which hold across all of a site's machines."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django import db


@contextmanager
def holding(key: int, *, shared: bool = False) -> Iterator[None]:
    """Wait for the lock, and keep it for the block. A process that dies lets go of it."""
    kind = "_shared" if shared else ""
    _ask(f"pg_advisory_lock{kind}", key)
    try:
        yield
    finally:
        # A connection that broke has let go already, and the block's own error says more.
        with suppress(db.Error):
            _ask(f"pg_advisory_unlock{kind}", key)


def share_for_transaction(key: int) -> bool:
    """False, at once, if somebody holds the lock unshared."""
    return bool(_ask("pg_try_advisory_xact_lock_shared", key))


def _ask(function: str, key: int) -> object:
    with db.connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return cursor.fetchone()[0]
