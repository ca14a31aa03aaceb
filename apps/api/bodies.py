"""A request's body, as a typed struct. Only types are checked here: the rules are the services'."""

from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec.inspect import ListType, type_info
from msgspec.structs import FieldInfo
from rest_framework.request import Request

from apps.core.errors import Invalid
from apps.core.ids import ID_CEILING

Id = Annotated[int, msgspec.Meta(ge=1, le=ID_CEILING)]


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring it would do something else than was asked."""

    def given(self) -> dict[str, Any]:
        """The fields that are not `UNSET`."""
        values = msgspec.structs.asdict(self)
        return {name: value for name, value in values.items() if value is not msgspec.UNSET}


B = TypeVar("B", bound=Body)


def read_body(request: Request, shape: type[B]) -> B:
    data: Any = request.data
    fields = _fields_of(shape)
    values = {}
    for name in data:
        if name not in fields:
            message = _("Unknown field. The fields are: %(names)s.")
            raise Invalid(name, message % {"names": ", ".join(fields)})
        try:
            if isinstance(data, QueryDict):
                values[name] = _from_form(data, fields[name])
            else:
                values[name] = msgspec.json.decode(data[name], type=fields[name].type)
        except msgspec.DecodeError as error:
            raise Invalid(name, f"{error}.") from None
    for name, field in fields.items():
        if field.required and name not in values:
            raise Invalid(name, _("This field is required."))
    return shape(**values)


@cache
def _fields_of(shape: type[Body]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(shape)}


def _from_form(form: QueryDict, field: FieldInfo) -> Any:
    if field.type is UploadedFile:
        if not isinstance(form[field.name], UploadedFile):
            raise Invalid(field.name, _("Send a file, as multipart/form-data."))
        return form[field.name]
    is_list = isinstance(type_info(field.type), ListType)
    value = form.getlist(field.name) if is_list else form[field.name]
    return msgspec.convert(value, field.type, strict=False)
