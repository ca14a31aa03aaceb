"""Lets Django read a request body that comes in chunks.

Django reads as many bytes as Content-Length says, so without that header it would take the body
for empty and carry on.
"""

from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def measure_chunked_bodies(application: WSGIApplication, *, limit: int) -> WSGIApplication:
    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_TRANSFER_ENCODING" in environ:
            body = environ["wsgi.input"].read(limit + 1)
            if len(body) > limit:
                start_response("411 Length Required", [("Content-Type", "text/plain")])
                return [f"A body of over {limit} bytes needs a Content-Length.\n".encode()]
            environ.update({"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))})
        return application(environ, start_response)

    return measured
