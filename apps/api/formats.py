"""JSON, in and out."""

from collections.abc import Iterable, Mapping
from typing import IO, Any, Final

import msgspec
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

_ENCODER: Final = msgspec.json.Encoder()
_OBJECT: Final = msgspec.json.Decoder(dict[str, msgspec.Raw])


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


class ObjectParser(JSONParser):
    """Leaves the values undecoded, so that `read_body` can name the field of any fault in them."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, msgspec.Raw]:
        try:
            return _OBJECT.decode(stream.read().decode())
        except RecursionError:
            raise ParseError(_("The body is nested too deeply.")) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            message = _("The body must be a JSON object, in UTF-8. %(reason)s")
            raise ParseError(message % {"reason": error}) from None


class AlwaysFirstRenderer(DefaultContentNegotiation):
    """There is one format, so the Accept header need not be read."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
