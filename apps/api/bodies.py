"""A request's body, as a typed struct. Only types are checked here: the rules are the services'."""

from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db.models.enums import ChoicesType
from django.http import QueryDict
from django.utils.translation import gettext as _
from msgspec.structs import FieldInfo
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from apps.core.errors import Invalid
from apps.core.ids import ID_CEILING
from apps.core.inputs import one_of

Id = Annotated[int, msgspec.Meta(ge=1, le=ID_CEILING)]
Upload = UploadedFile[bytes]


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
    for name in data:
        if name.startswith("{"):  # What `curl -d` makes of JSON.
            raise ParseError(_("To send JSON, set “Content-Type: application/json”."))
        if name not in fields:
            message = _("Unknown field. The fields are: %(names)s.") % {"names": ", ".join(fields)}
            raise Invalid(name.encode(errors="replace").decode(), message)
    given = (field for name, field in fields.items() if field.required or name in data)
    return shape(**{field.name: _read_field(data, field) for field in given})


@cache
def _fields_of(shape: type[Body]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(shape)}


def _read_field(data: Any, field: FieldInfo) -> Any:
    if field.name not in data:
        raise Invalid(field.name, _("This field is required."))
    value = data[field.name]
    is_form = isinstance(data, QueryDict)
    if is_form and get_origin(field.type) is list:
        value = data.getlist(field.name)
    elif is_form and len(data.getlist(field.name)) > 1:
        raise Invalid(field.name, _("Send one value."))
    if field.type == Upload:
        if isinstance(value, UploadedFile):
            return value
        raise Invalid(field.name, _("Send a file, as multipart/form-data."))
    for shape in (field.type, *get_args(field.type)):
        if isinstance(shape, ChoicesType):  # msgspec's refusal would not list the choices.
            return shape(one_of(field.name, value, shape.values))
    try:
        return msgspec.convert(value, field.type, strict=not is_form)
    except msgspec.ValidationError as error:
        raise Invalid(field.name, f"{error}.") from None
    except UnicodeEncodeError:  # How msgspec refuses a lone surrogate where it expects no text.
        raise Invalid(field.name, _("Text is not allowed here.")) from None
