"""How the bodies of requests and responses pass between the web server and Django."""

from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.http import HttpResponse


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
