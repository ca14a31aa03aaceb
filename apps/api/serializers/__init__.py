"""The shapes of request bodies and query strings, in a module for each area. Responses are cards,
and need no serializer.

The serializer of a query string is no `BodySerializer`: it ignores other parameters, such as those
of `apps.api.pagination`.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.http import QueryDict
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError

from apps.api.fields import ListField, from_form_text


def validated(
    serializer_class: type[serializers.Serializer[Any]], data: Any, **context: Any
) -> dict[str, Any]:
    """The serializer's `validated_data`. Invalid data raises `ValidationError`."""
    if not context:
        return dict(_reusable(serializer_class, get_language()).run_validation(data))
    serializer = serializer_class(data=data, context=context)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


@cache
def _reusable(
    serializer_class: type[serializers.Serializer[Any]], language: str
) -> serializers.Serializer[Any]:
    """One instance validates every request's data, as one validates all of a list's items in DRF.

    Each new instance copies its fields, which takes four times as long as validating. There
    is one for each language, because a field keeps some of its messages once it has worded them.
    """
    return serializer_class()


class BodySerializer(serializers.Serializer[Any]):
    # Refuses an unknown field, since ignoring a misspelt one would do something else than was
    # asked. This is no docstring, which the schema would repeat for every subclass.

    def to_internal_value(self, data: Mapping[str, Any]) -> Any:
        if not isinstance(data, Mapping):  # Only a nested one can be anything else.
            raise ValidationError({"detail": [_("Each must be an object.")]})
        for name in data:
            if name.startswith("{"):  # What `curl -d` makes of JSON.
                raise ParseError(_("To send JSON, set “Content-Type: application/json”."))
            if name not in self.fields:
                message = _("Unknown field. The fields are: %(names)s.")
                printable = name.encode(errors="replace").decode()
                raise ValidationError({printable: [message % {"names": ", ".join(self.fields)}]})
        return super().to_internal_value(
            self._from_form(data) if isinstance(data, QueryDict) else data
        )

    def _from_form(self, form: QueryDict) -> dict[str, Any]:
        """DRF would read a form as a browser's, in which an absent boolean is false."""
        data: dict[str, Any] = {}
        for name, values in form.lists():
            field = self.fields[name]
            if isinstance(field, ListField):
                data[name] = [from_form_text(field.child, value) for value in values]
            elif len(values) == 1:
                data[name] = from_form_text(field, values[0])
            else:
                raise ValidationError({name: [_("Send one value.")]})
        return data
