"""What the API reads and writes."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any, Final
from urllib.parse import unquote

import msgspec
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import FormParser, JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

_ENCODER: Final = msgspec.json.Encoder()


class CardRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else _ENCODER.encode(data)


def json_response(data: Any, status: int = 200) -> HttpResponse:
    """DRF's `Response` would come to the same bytes, by way of Django's template machinery."""
    response = HttpResponse(CardRenderer().render(data), CardRenderer.media_type, status)
    if data is None:
        del response["Content-Type"]
    return response


class ObjectParser(JSONParser):
    """Not msgspec, which refuses a lone surrogate without saying in which field it is."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        try:
            data = json.loads(stream.read().decode())
        except RecursionError:
            raise ParseError(_("The body is nested too deeply.")) from None
        except ValueError as error:
            message = _("The body is not JSON in UTF-8. %(reason)s")
            raise ParseError(message % {"reason": error}) from None
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        return data


class Utf8FormParser(FormParser):
    """Django would guess at bytes that are not UTF-8, and so post garbled text."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read()
        try:
            unquote(body.decode(), errors="strict")
        except UnicodeDecodeError:
            raise ParseError(_("The form is not in UTF-8.")) from None
        return QueryDict(body)


class AlwaysFirstRenderer(DefaultContentNegotiation):
    """There is one format, so the Accept header need not be read."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
