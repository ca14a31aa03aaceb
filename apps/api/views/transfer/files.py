"""Endpoints that answer with a file."""

from types import NoneType
from typing import Any

from apps.api.private import Private
from apps.api.schema import Json, StructSchema


class _FileSchema(StructSchema):
    @property
    def _result(self) -> Any:
        return NoneType

    def get_operation(self, *args: Any, **kwargs: Any) -> Json | None:
        operation = super().get_operation(*args, **kwargs)
        if operation and isinstance(self.view, FileEndpoint):
            content = {self.view.media_type: {"schema": {"type": "string", "format": "binary"}}}
            del operation["responses"]["204"]
            operation["responses"]["200"] = {"description": "The file.", "content": content}
        return operation


class FileEndpoint(Private):
    """Refusals are JSON, as everywhere."""

    schema = _FileSchema()
    media_type: str
