"""Registers `<id:...>` for paths. What cannot exist is not found, without a query."""

from django.urls import register_converter
from django.urls.converters import IntConverter

from apps.core.ids import ID_CEILING


class IdConverter(IntConverter):
    def to_python(self, value: str) -> int:
        if int(value) >= ID_CEILING:
            raise ValueError("No id is this large.")
        return int(value)


register_converter(IdConverter, "id")
