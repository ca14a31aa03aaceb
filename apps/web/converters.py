"""`<row:...>` and `<handle:...>` in paths. What cannot exist is not found, without a query."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter

from apps.accounts.usernames import MAX_USERNAME_LENGTH
from apps.core.ids import ID_CEILING


class RowId(IntConverter):
    def to_python(self, value: str) -> int:
        if int(value) >= ID_CEILING:
            raise ValueError(value)
        return int(value)


class Handle(StringConverter):
    regex = f"[A-Za-z0-9_]{{1,{MAX_USERNAME_LENGTH}}}"


register_converter(RowId, "row")
register_converter(Handle, "handle")
