"""The two places where Roost speaks to libpq itself, through psycopg's `pq` layer."""

import threading
from collections.abc import Sequence
from itertools import count
from typing import Any, Final

from django.db import DEFAULT_DB_ALIAS, connections
from django.utils.functional import cached_property
from psycopg import Connection, OperationalError
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import FeatureNotSupported, error_from_result
from psycopg.pq import ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult
from psycopg.types.numeric import Int8BinaryDumper


class _Thread(threading.local):
    @cached_property
    def connection(self) -> Any:
        """Django's `connection`, which a thread keeps for life. Django is slow to look it up."""
        return connections[DEFAULT_DB_ALIAS]


this_thread: Final = _Thread()


class PreparingCursor:
    """Prepares each statement once for a connection, and runs it in one blocking call.

    psycopg's own cursors wait in Python, which hands the GIL around several times a statement,
    and they forget all that is prepared at every rollback.
    """

    def __init__(self, connection: Connection[Any]) -> None:
        self.connection = connection
        self._names: dict[tuple[str, object], bytes] = {}
        self._numbers = count()
        # Made from a cursor, whose adapters are a copy, so that the ORM's stay as they are.
        self._adapter = Transformer(connection.cursor())
        # psycopg would pick an integer's type by its size, and so need a plan for each choice.
        self._adapter.adapters.register_dumper(int, Int8BinaryDumper)

    def execute(self, text: str, values: Sequence[object]) -> None:
        libpq, adapter = self.connection.pgconn, self._adapter
        if not self.connection.autocommit and libpq.transaction_status == TransactionStatus.IDLE:
            self.command(b"BEGIN")
        dumped: Any = adapter.dump_sequence(values, [PyFormat.AUTO] * len(values))
        name = self._names.get((text, adapter.types))
        if name is None:
            name = b"roost_%d" % next(self._numbers)
            self._check(libpq.prepare(name, text.encode(), adapter.types))
            self._names[text, adapter.types] = name
        result = libpq.exec_prepared(name, dumped, adapter.formats, Format.BINARY)
        try:
            adapter.set_pgresult(self._check(result))
        except FeatureNotSupported:
            # A migration has changed the type of a column, and this name would fail for good.
            del self._names[text, adapter.types]
            raise

    def command(self, text: bytes) -> None:
        """Run SQL that has no parameters and no rows. It begins no transaction."""
        self._check(self.connection.pgconn.exec_(text))

    def column_names(self) -> tuple[str, ...]:
        result: Any = self._adapter.pgresult
        return tuple(result.fname(number).decode() for number in range(result.nfields))

    def fetchall(self) -> list[tuple[Any, ...]]:
        result: Any = self._adapter.pgresult
        rows: list[tuple[Any, ...]] = self._adapter.load_rows(0, result.ntuples, tuple)
        self._adapter.set_pgresult(None, set_loaders=False)
        return rows

    def _check(self, result: PGresult) -> PGresult:
        if result.status != ExecStatus.FATAL_ERROR:
            return result
        if self.connection.closed:
            # libpq gives this no SQLSTATE, which is what an error's class is chosen by.
            raise OperationalError(result.get_error_message())
        raise error_from_result(result)


def drop_dead_connection(**kwargs: Any) -> None:
    """Close a connection that has failed or that PostgreSQL has ended. It takes no round trip."""
    connection = this_thread.connection
    if connection.connection is None or connection.in_atomic_block:
        return
    try:
        # Neither read waits. The first gets the server's last message, the second the end of file.
        connection.connection.pgconn.consume_input()
        connection.connection.pgconn.consume_input()
    except OperationalError:
        connection.close()
    if connection.errors_occurred:
        connection.close_if_unusable_or_obsolete()
