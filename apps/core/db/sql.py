"""Prepared statements, for the few paths where building an ORM query costs more than running it."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import starmap
from typing import Any, Final, Generic, TypeVar

from django.db.models import BooleanField, F, Func, Model, Value
from msgspec import Struct

from apps.core.db.postgres import this_thread

_PARAMETER = re.compile(r"\$([a-z_]+)")

# An optimization fence. PostgreSQL plans a subquery that ends in it on its own, and does not merge
# it into a join with the query around it. So a LATERAL or EXISTS subquery stays one index lookup
# for each outer row, and outer conditions are checked only after a subquery has sorted its rows.
FENCE: Final = "OFFSET 0"


class Record(Struct, gc=False):
    """A row of a `Query`. Its fields have the names of the query's columns, in their order."""


R = TypeVar("R", bound=Record)
M = TypeVar("M", bound=Model)


class Statement:
    """SQL with `$name` parameters. It runs on Django's connection, inside its transaction."""

    def __init__(self, text: str) -> None:
        self.names: list[str] = list(dict.fromkeys(_PARAMETER.findall(text)))
        self.text = _PARAMETER.sub(lambda name: f"${self.names.index(name[1]) + 1}", text)

    def run(self, **parameters: object) -> None:
        self.execute(parameters).fetchall()

    def values(self, **parameters: object) -> list[Any]:
        """The results of a statement that has one column."""
        return [value for (value,) in self.execute(parameters).fetchall()]

    def value(self, **parameters: object) -> Any:
        """The first of them, or None."""
        return next(iter(self.values(**parameters)), None)

    def execute(self, parameters: dict[str, object]) -> Any:
        values = [parameters[name] for name in self.names]
        return this_thread.connection.execute_statement(self.text, values)


class Query(Statement, Generic[R]):
    """A statement with several columns, whose rows come as records."""

    def __init__(self, record: type[R], text: str) -> None:
        super().__init__(text)
        self.record = record
        self._is_checked = False

    def rows(self, **parameters: object) -> list[R]:
        cursor = self.execute(parameters)
        if not self._is_checked:
            columns, fields = cursor.column_names(), self.record.__struct_fields__
            if columns != fields:
                raise TypeError(f"{self.record.__name__} has {fields}, but its query {columns}.")
            self._is_checked = True
        return list(starmap(self.record, cursor.fetchall()))

    def row(self, **parameters: object) -> R | None:
        return next(iter(self.rows(**parameters)), None)


def orm_condition(condition: str, **parameters: F | int) -> Func:
    """A SQL condition as an argument for `filter()`. A parameter is a number, or an `F` field."""
    arguments = [parameters[name] for name in _PARAMETER.findall(condition)]
    pieces = _PARAMETER.split(condition)[::2]
    return _Condition(pieces, *(a if isinstance(a, F) else Value(a) for a in arguments))


class _Condition(Func):
    """Pieces of SQL, with an expression between each two."""

    output_field = BooleanField()

    def __init__(self, pieces: list[str], *expressions: F | Value) -> None:
        super().__init__(*expressions)
        self.pieces = pieces

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        sql, values = self.pieces[0], []
        for expression, piece in zip(self.get_source_expressions(), self.pieces[1:], strict=True):
            part, part_values = compiler.compile(expression)
            sql += part + piece
            values += part_values
        return sql, values


def int_array(values: Iterable[int]) -> str:
    """A parameter to cast to `bigint[]`; several times quicker than psycopg's own list adapter."""
    return "{" + ",".join(map(str, values)) + "}"


def exists(query: str) -> str:
    """An EXISTS that probes an index for each outer row.

    Without the fence the planner may hash the whole subquery instead: a good plan for the
    average member, and a bad one for the member with a million rows there.
    """
    return f"EXISTS (SELECT FROM {query} {FENCE})"


def json_object(**fields: str) -> str:
    """The text of a JSON object, from expressions whose text is JSON already, and never null.

    PostgreSQL's own functions look up each field's type again for every row.
    """
    pairs = ", ',".join(f'"{name}":\', {value}' for name, value in fields.items())
    return f"concat('{{{pairs}, '}}')"


def insert(model: type[M], **columns: Any) -> M:
    """`objects.create` as a prepared statement, which saves a fifth of the Python in a post.

    Give the id. Every column that is left out must be nullable or have a `db_default`.
    """
    _inserting(model._meta.db_table, *columns).run(**columns)
    row = model(**columns)
    row._state.adding = False
    return row


@cache
def _inserting(table: str, *columns: str) -> Statement:
    values = ", ".join(f"${column}" for column in columns)
    return Statement(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values})")
