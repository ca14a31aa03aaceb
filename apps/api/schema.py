"""The OpenAPI description, read from the handlers' annotations, docstrings and structs."""

from collections.abc import Callable
from inspect import getdoc
from types import NoneType
from typing import Any, Final, Union, get_args, get_origin, get_type_hints

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

from apps.api.access import BearerAuthentication
from apps.api.bodies import Upload
from apps.api.endpoint import Endpoint, success_status
from apps.core.idempotency import MAX_KEY_LENGTH
from apps.core.ids import ID_CEILING
from apps.core.paging import MAX_PAGE_SIZE, PAGE_SIZE, Page

Json = dict[str, Any]

ID: Final = {"type": "integer", "minimum": 0, "maximum": ID_CEILING}
SINCE_ID: Final = OpenApiParameter("since_id", ID, description="Only what is newer than this id.")
IDEMPOTENCY_KEY: Final = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "maxLength": MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="For 24 hours, a repeat with this key creates nothing and gets the first result.",
)
_PAGING: Final = [
    OpenApiParameter(
        "limit",
        {"type": "integer", "minimum": 1, "default": PAGE_SIZE},
        description=f"Items a page. More than {MAX_PAGE_SIZE} counts as {MAX_PAGE_SIZE}.",
    ),
    OpenApiParameter("cursor", description="Where the page starts. `next` carries it."),
]

_REFUSALS: Final = {
    400: "Bad input. The key names the field, or is `detail` if the body is unreadable.",
    401: "No token where one is needed, or a bad token.",
    403: "This token or this account may not do that.",
    404: "Missing, or hidden from you.",
    409: "The Idempotency-Key was used for a different request, or this cannot be done twice.",
    410: "What this Idempotency-Key created has been deleted.",
    413: "The body is too large.",
    415: "The body is neither JSON nor a form.",
    429: "A rate limit. `Retry-After` has the seconds to wait.",
    503: "The database is out of reach.",
    507: "The site's disk is nearly full.",
}


class Problem(msgspec.Struct):
    detail: str


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> Json:
        return {"type": "http", "scheme": "bearer", "description": "Make one in your settings."}


class StructSchema(AutoSchema):
    """For an `Endpoint`. A handler names its body with `@extend_schema(request=...)`."""

    def is_excluded(self) -> bool:
        return not isinstance(self.view, Endpoint)

    def get_operation_id(self) -> str:
        words = [self.method.lower(), *self.path.removeprefix("/api/").strip("/").split("/")]
        return "_".join(words).replace("{", "by_").replace("}", "").replace("-", "_")

    def get_summary(self) -> str:
        return self._sentences[0].removesuffix(".").replace("`", "")

    def get_description(self) -> str:  # type: ignore[override]
        return self._sentences[2]

    def get_auth(self) -> list[Json]:
        needs_no_token = self.method == "GET" and getattr(self.view, "public", False)
        return [*super().get_auth(), *([{}] if needs_no_token else [])]

    def get_override_parameters(self) -> list[Any]:
        return list(_PAGING) if get_origin(self._result) in (Page, Union) else []

    def get_request_serializer(self) -> Any:
        return None

    def get_response_serializers(self) -> Any:
        return None

    def _get_request_body(self, direction: str = "request") -> Json | None:
        if (shape := self.get_request_serializer()) is None:
            return None
        has_file = any(field.type == Upload for field in msgspec.structs.fields(shape))
        media_type = "multipart/form-data" if has_file else "application/json"
        content = {media_type: {"schema": self._describe(shape)}}
        return {"content": content, "required": self.method != "PUT" or has_file}

    def _get_response_bodies(self, direction: str = "response") -> Json:
        result = self._result
        success: Json = {"description": "Done."}
        if get_origin(result) in (list, Page, Union):
            success = _json_response("A list.", self._listing(result))
        elif result is not NoneType:
            success = _json_response("The result.", self._describe(result))
        responses = {success_status(self.method, empty=result is NoneType): success}
        for status in self._refusals():
            body = dict[str, list[str] | str] if status == 400 else Problem
            responses[status] = _json_response(_REFUSALS[status], self._describe(body))
        return {str(status): response for status, response in responses.items()}

    @property
    def _handler(self) -> Callable[..., Any]:
        return getattr(self.view, self.method.lower())  # type: ignore[no-any-return]

    @property
    def _result(self) -> Any:
        return get_type_hints(self._handler)["return"]

    @property
    def _sentences(self) -> tuple[str, str, str]:
        return (getdoc(self._handler) or "").partition(". ")

    def _refusals(self) -> list[int]:
        statuses = [400, 401, 403, 429, 503, *getattr(self.view, "more_refusals", ())]
        if "{" in self.path:
            statuses += [404]
        if self.get_request_serializer():
            statuses += [413, 415]
        if IDEMPOTENCY_KEY in self.get_override_parameters():
            statuses += [409, 410]
        return sorted(statuses)

    def _listing(self, result: Any) -> Json:
        if get_origin(result) is Union:
            return {"anyOf": [self._listing(page) for page in get_args(result)]}
        [item] = get_args(result)
        properties = {
            "results": {"type": "array", "items": self._describe(item)},
            "next": {"type": ["string", "null"], "description": "The next page's address."},
        }
        return {"type": "object", "properties": properties, "required": list(properties)}

    def _describe(self, shape: Any) -> Json:
        [schema], components = msgspec.json.schema_components(
            [shape], schema_hook=_file_schema, ref_template="#/components/schemas/{name}"
        )
        for name, component in components.items():
            # Only bodies forbid other fields. A card is sent whole, its defaults included.
            if "properties" in component and "additionalProperties" not in component:
                component["required"] = list(component["properties"])
            self.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SCHEMA, component, name)  # type: ignore[no-untyped-call]
            )
        return schema


def _file_schema(shape: Any) -> Json:
    if shape != Upload:
        raise NotImplementedError
    return {"type": "string", "format": "binary"}


def _json_response(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
