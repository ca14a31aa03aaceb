"""Prepared statements, for the few paths where building an ORM query costs more than running it."""

import re
import select
from collections.abc import Iterable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from psycopg import RawCursor
from psycopg.pq import Format
from psycopg.types.numeric import Int8BinaryDumper

Row = tuple[Any, ...]

_PARAMETER = re.compile(r"\$([a-z_]+)")


class Statement:
    """SQL with `$name` parameters. It runs on Django's connection, inside its transaction."""

    def __init__(self, text: str) -> None:
        self.names: list[str] = list(dict.fromkeys(_PARAMETER.findall(text)))
        self.text = _PARAMETER.sub(lambda name: f"${self.names.index(name[1]) + 1}", text)

    def rows(self, **parameters: object) -> list[Row]:
        connection: Any = connections[DEFAULT_DB_ALIAS]
        cursor = self._cursor_on(connection)
        # Django's wrapper logs the query, translates errors and refuses a broken transaction.
        wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
        wrap(cursor).execute(self.text, [parameters[name] for name in self.names])
        return cursor.fetchall() if cursor.rownumber is not None else []

    def row(self, **parameters: object) -> Row | None:
        return next(iter(self.rows(**parameters)), None)

    def _cursor_on(self, connection: Any) -> RawCursor[Row]:
        """A cursor that is kept for one statement also keeps its type conversions."""
        if connection.connection is None:
            connection.ensure_connection()
        cursors: dict[Statement, RawCursor[Row]] = vars(connection).setdefault("roost_cursors", {})
        cursor = cursors.get(self)
        if cursor is None or cursor.connection is not connection.connection:
            with connection.wrap_database_errors:
                cursor = cursors[self] = RawCursor(connection.connection)
            cursor.format = Format.BINARY
            # psycopg would pick an integer's type by its size, and prepare once for each choice.
            cursor.adapters.register_dumper(int, Int8BinaryDumper)
        return cursor


def int_array(values: Iterable[int]) -> str:
    """A parameter to cast to `bigint[]`; several times quicker than psycopg's own list adapter."""
    return "{" + ",".join(map(str, values)) + "}"


def exists(query: str) -> str:
    """An EXISTS that probes an index for each outer row.

    Without the OFFSET the planner may hash the whole subquery instead: a good plan for the
    average member, and a bad one for the member with a million rows there.
    """
    return f"EXISTS (SELECT FROM {query} OFFSET 0)"


def drop_dead_connection(**kwargs: Any) -> None:
    """Notice, without a round trip, that PostgreSQL was restarted since the last request.

    An idle connection has something to read only when the server has said goodbye.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.connection is None or connection.in_atomic_block:
        return
    if not connection.connection.closed:
        poll = select.poll()
        poll.register(connection.connection.fileno(), select.POLLIN)
        if not poll.poll(0):
            return
    connection.close()
