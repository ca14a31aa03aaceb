"""How the bodies of requests and responses pass between the web server and Django."""

from collections.abc import Iterable
from io import BytesIO
from typing import Final
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.http import HttpResponse, multipartparser
from django.utils.http import parse_header_parameters

# Java's clients announce the last two by default.
CHARSETS: Final = {"utf-8", "utf8", "us-ascii", "iso-8859-1"}


def check_content_types(application: WSGIApplication) -> WSGIApplication:
    """Django parses this header before any middleware, and decodes with any codec that it names."""

    def checked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "CONTENT_TYPE" not in environ or _has_known_charset(environ["CONTENT_TYPE"]):
            return application(environ, start_response)
        start_response("415 Unsupported Media Type", [("Content-Type", "application/json")])
        return [b'{"detail": "The Content-Type names a charset that is not UTF-8."}']

    return checked


def _has_known_charset(content_type: str) -> bool:
    try:
        _type, parameters = _parse_header(content_type)
    except ValueError:
        return False
    return parameters.get("charset", "utf-8").lower() in CHARSETS


def _parse_header(line: str) -> tuple[str, dict[str, str]]:
    """Django's own raises TypeError for a parameter in parts that do not fit together."""
    try:
        return parse_header_parameters(line)
    except TypeError as error:
        raise ValueError(line) from error


# Its multipart parser skips a part's header on a ValueError, and gives a 500 on anything else.
vars(multipartparser)["parse_header_parameters"] = _parse_header


def measure_chunked_bodies(application: WSGIApplication, *, limit: int) -> WSGIApplication:
    """Django reads as many bytes as Content-Length says, so would take such a body for empty."""

    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_TRANSFER_ENCODING" in environ:
            body = environ["wsgi.input"].read(limit + 1)
            if len(body) > limit:
                start_response("411 Length Required", [("Content-Type", "text/plain")])
                return [f"A body of over {limit} bytes needs a Content-Length.\n".encode()]
            environ.update({"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))})
        return application(environ, start_response)

    return measured


def send_bodies_whole(application: WSGIApplication) -> WSGIApplication:
    """granian sends a list in one write, and streams anything else through a second thread."""

    def whole(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = application(environ, start_response)
        if not isinstance(response, HttpResponse):
            return response
        response.close()
        return [response.content]

    return whole
