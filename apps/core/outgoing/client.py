"""The one HTTP client for outgoing requests. Each call raises `RequestFailed`.

It keeps no cookies, and httpcore reads neither proxies nor credentials from the environment.
httpcore is imported on first use, since most processes never make a request.
"""

import ssl
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Final

from django.conf import settings
from msgspec import Struct

from apps.core.outgoing.deadline import Deadline
from apps.core.outgoing.errors import RequestFailed, TimedOut, TooLarge
from apps.core.outgoing.urls import Url

__all__ = ["Deadline", "Response", "get", "post", "send"]

# A shortener, a tracker, http to https, and a language or two on the way.
MAX_REDIRECTS: Final = 5
# Enough of the answer to a POST to say why it was refused.
POST_ANSWER_BYTES: Final = 64_000
# Another server may ask for any wait, and gets this much at most.
LONGEST_RETRY_AFTER_SECONDS: Final = 3600

_REDIRECTS: Final = (301, 302, 303, 307, 308)
_INFLATED_AT_ONCE: Final = 65_536
_GZIP_OR_ZLIB: Final = zlib.MAX_WBITS | 32


class Response(Struct):
    status: int
    headers: dict[str, str]  # By their names in lower case.
    body: bytes
    urls: list[Url]  # The one that was asked for, and then those that it redirected to.

    @property
    def url(self) -> Url:
        return self.urls[-1]

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        message = Message()
        message["Content-Type"] = self.headers.get("content-type", "")
        return message.get_content_charset()

    @property
    def retry_after(self) -> float:
        """The seconds to wait, or 0. The header holds a number of seconds, or a date."""
        asked, seconds = self.headers.get("retry-after", ""), 0.0
        if asked.isascii() and asked.isdigit():
            seconds = float(asked)
        else:
            with suppress(ValueError, OverflowError):
                seconds = parsedate_to_datetime(asked).timestamp() - time.time()
        return max(0, min(seconds, LONGEST_RETRY_AFTER_SECONDS))


def get(
    url: Url, *, accept: str, deadline: Deadline, max_bytes: int, truncate: bool = False
) -> Response:
    """Follows redirects. A longer body raises `TooLarge`, or with `truncate` is cut short."""
    headers = {"Accept": accept, "Accept-Language": f"{settings.LANGUAGE_CODE}, *;q=0.5"}
    earlier: list[Url] = []
    while len(earlier) <= MAX_REDIRECTS:
        response = send("GET", url, headers, None, deadline, max_bytes, truncate=truncate)
        if not _is_redirect(response.status, response.headers):
            response.urls[:0] = earlier
            return response
        earlier.append(url)
        following = Url.parse(response.headers["location"], base=url)
        url = following._replace(fragment=following.fragment or url.fragment)
    raise RequestFailed(f"There were more than {MAX_REDIRECTS} redirects.")


def post(url: Url, *, headers: Mapping[str, str], body: bytes, deadline: Deadline) -> Response:
    """A redirect is returned, not followed: the headers and the body are for this address alone."""
    return send("POST", url, headers, body, deadline, POST_ANSWER_BYTES, truncate=True)


def send(
    method: str,
    url: Url,
    headers: Mapping[str, str],
    body: bytes | None,
    deadline: Deadline,
    max_bytes: int,
    *,
    truncate: bool = False,
    is_trusted: bool = False,
) -> Response:
    """One request. A host that the operator has named `is_trusted` to have any address."""
    import httpcore2  # noqa: PLC0415

    from apps.core.outgoing.network import GuardedBackend  # noqa: PLC0415

    own = {
        "Host": url.authority,
        # Many sites send their tags only to an agent that calls itself a bot.
        "User-Agent": f"Roost/{settings.ROOST_VERSION} (bot)",
        "Accept-Encoding": "gzip",
    }
    sent = {name.lower(): value for name, value in (*own.items(), *headers.items())}
    address = httpcore2.URL(scheme=url.scheme, host=url.host, port=url.port, target=url.target)
    pool = httpcore2.ConnectionPool(
        ssl_context=tls_context() if url.scheme == "https" else None,
        network_backend=GuardedBackend(deadline, is_trusted=is_trusted),
    )
    try:
        with pool, pool.stream(method, address, headers=[*sent.items()], content=body) as answer:
            received = {
                name.decode().lower(): value.decode(errors="surrogateescape")
                for name, value in answer.headers
            }
            chunks = () if _is_redirect(answer.status, received) else answer.iter_stream()
            chunks = _decoded(chunks, received.get("content-encoding", ""))
            content = _read(chunks, max_bytes, truncate=truncate)
            return Response(status=answer.status, headers=received, body=content, urls=[url])
    except httpcore2.TimeoutException as error:
        raise TimedOut("The answer took too long.") from error
    except (httpcore2.NetworkError, httpcore2.ProtocolError, zlib.error) as error:
        raise RequestFailed(f"The request to {url.host} failed: {error}") from error


@cache
def tls_context() -> ssl.SSLContext:
    """It trusts what the system does, or `SSL_CERT_FILE`. Loading those takes tens of ms."""
    import httpcore2  # noqa: PLC0415

    return httpcore2.default_ssl_context()


def _is_redirect(status: int, headers: dict[str, str]) -> bool:
    return status in _REDIRECTS and "location" in headers


def _decoded(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """In small pieces, since a kilobyte of gzip can hold a megabyte."""
    if encoding.lower() not in ("gzip", "x-gzip", "deflate"):
        yield from chunks
        return
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    for chunk in chunks:
        while piece := inflater.decompress(chunk, _INFLATED_AT_ONCE):
            yield piece
            chunk = b"" if inflater.eof else inflater.unconsumed_tail
        if inflater.eof:  # Whatever follows would be kept in `unused_data`, without a limit.
            return


def _read(chunks: Iterable[bytes], max_bytes: int, *, truncate: bool) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > max_bytes:
            if not truncate:
                raise TooLarge(f"The answer is larger than {max_bytes} bytes.")
            break
    return bytes(body[:max_bytes])
