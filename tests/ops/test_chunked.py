from io import BytesIO

import pytest

from config.chunked import measure_chunked_bodies


def echo_length(environ, start_response):
    start_response("200 OK", [])
    return [environ["CONTENT_LENGTH"].encode()]


@pytest.mark.parametrize(
    ("size", "status", "words"), [(10, "200", b"10"), (11, "411", b"needs a Content-Length")]
)
def test_a_chunked_body_is_measured_up_to_a_limit(size, status, words):
    statuses = []
    environ = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": BytesIO(b"x" * size)}
    application = measure_chunked_bodies(echo_length, limit=10)
    (body,) = application(environ, lambda status, headers: statuses.append(status[:3]))
    assert statuses == [status]
    assert words in body
