"""Roost's database backend: Django's own for PostgreSQL, with `Statement`s and poolers added.

This class is the only code that uses undocumented parts of Django's connection: `make_cursor`,
`make_debug_cursor`, `debug_sql`, `queries_logged`, `execute_wrappers`, `wrap_database_errors` and
`validate_no_broken_transaction`. The documented `connection.cursor()` always wraps a new psycopg
cursor, and there is no documented way to wrap another kind, or to add to the query log.
`tests/core/test_sql.py` checks each effect.
"""

from collections.abc import Callable, Sequence
from typing import Any, Final

from django.db.backends.postgresql import base

from apps.core.db.planner import PlannerSwitch
from apps.core.db.pooler import PooledCursor, is_pooled
from apps.core.db.postgres import PreparingCursor

# What the ORM sends that reads no table, so that no planner setting matters to it.
_NEEDS_NO_PLAN: Final = ("INSERT", "SAVEPOINT")


class DatabaseWrapper(base.DatabaseWrapper):
    # These are set anew for each connection.
    is_pooled: bool
    _statement_cursor: PreparingCursor | PooledCursor
    _planner: PlannerSwitch | None = None  # None through a pooler, which gives no session.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_with_its_planner)

    def init_connection_state(self) -> None:
        self._planner = None
        try:
            super().init_connection_state()
            self.is_pooled = is_pooled(self.connection)
            if self.is_pooled:
                self._statement_cursor = PooledCursor(self.connection)
            else:
                self._statement_cursor = PreparingCursor(self.connection)
                self._planner = PlannerSwitch(self._statement_cursor)
        except BaseException:
            # Django would keep the connection, half set up, for the next query.
            self.close()
            raise

    def execute_statement(self, text: str, values: Sequence[Any]) -> PreparingCursor | PooledCursor:
        """Run a `Statement`, and return the cursor that holds its rows.

        As for any query, Django translates errors, refuses a broken transaction, and logs it.
        """
        if self.connection is None:
            self.ensure_connection()
        cursor: Any = self._statement_cursor
        if self.queries_logged:
            with self.make_debug_cursor(cursor).debug_sql(text, values):
                self.make_cursor(cursor).execute(text, values)
        elif len(self.execute_wrappers) > 1:
            self.make_cursor(cursor).execute(text, values)
        else:
            # Nobody is watching, and Django's cursor would take nine calls to do the same.
            self.validate_no_broken_transaction()
            with self.wrap_database_errors:
                if self._planner:
                    self._planner.before_statement()
                cursor.execute(text, values)
        return self._statement_cursor

    def rollback(self) -> None:
        if self._planner:
            self._planner.forget()
        super().rollback()

    def savepoint_rollback(self, sid: str) -> None:
        if self._planner:
            self._planner.forget()
        super().savepoint_rollback(sid)

    def chunked_cursor(self) -> Any:
        """Through a pooler, `iterator()` can stream its rows only inside a transaction."""
        self.ensure_connection()
        if self.is_pooled and self.get_autocommit():
            return self.cursor()
        return super().chunked_cursor()

    def _execute_with_its_planner(
        self, execute: Callable[..., Any], sql: Any, params: Any, many: bool, context: Any
    ) -> Any:
        if self._planner:
            with self.wrap_database_errors:
                if context["cursor"].cursor is self._statement_cursor:
                    self._planner.before_statement()
                elif not str(sql).startswith(_NEEDS_NO_PLAN):
                    self._planner.before_orm_query()
        return execute(sql, params, many, context)
