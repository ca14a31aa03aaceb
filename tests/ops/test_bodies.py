from io import BytesIO

import pytest
from django.http import HttpResponse, StreamingHttpResponse

from config.bodies import check_content_types, measure_chunked_bodies, send_bodies_whole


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


def test_a_whole_response_is_closed_and_a_streaming_one_is_left_to_the_server(db):
    whole, streaming = HttpResponse(b"all of it"), StreamingHttpResponse([b"a part"])
    assert send_bodies_whole(lambda *_: whole)({}, None) == [b"all of it"]
    assert whole.closed
    assert send_bodies_whole(lambda *_: streaming)({}, None) is streaming
    assert not streaming.closed


@pytest.mark.parametrize(
    ("parameter", "status"),
    [("charset=UTF-8", "200"), ("charset=hex", "415"), ("a*=b''c", "415"), ("a*=b; a*0=c", "415")],
)
def test_a_charset_that_django_would_fail_on_is_refused(parameter, status):
    statuses = []
    environ = {"CONTENT_TYPE": f"text/plain; {parameter}", "CONTENT_LENGTH": "0"}
    check_content_types(echo_length)(environ, lambda status, headers: statuses.append(status[:3]))
    assert statuses == [status]


@pytest.mark.parametrize("parameters", ["name*=a; name*0=c", "name*=bogus''%ff"])
def test_a_part_with_a_garbled_header_is_skipped(rf, parameters):
    parts = [(parameters, "lost"), ('name="kept"', "yes")]
    body = "".join(
        f"--x\r\nContent-Disposition: form-data; {header}\r\n\r\n{value}\r\n"
        for header, value in parts
    )
    request = rf.generic("POST", "/", f"{body}--x--\r\n", "multipart/form-data; boundary=x")
    assert request.POST.dict() == {"kept": "yes"}
