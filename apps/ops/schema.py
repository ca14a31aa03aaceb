"""Migrating, one process at a time."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder

LOCK: Final = zlib.crc32(b"roost.migrate")


def migrate() -> None:
    with _locked():
        _migrate()


def migrate_if_new() -> None:
    """Give an empty database its tables. One in use is upgraded only when somebody asks."""
    with _locked():
        if not MigrationRecorder(connection).applied_migrations():
            _migrate()


def _migrate() -> None:
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        reason = str(error).splitlines()[0]
        raise CommandError(f"Cannot migrate the database: {reason}") from error


@contextmanager
def _locked() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK])
    try:
        yield
    finally:
        # Which releases the lock, whatever state the session is in.
        connection.close()
