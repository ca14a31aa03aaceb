"""Requests, sent one at a time, and the checks that their answers must pass."""

import gzip
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any, Final, Self

HOST: Final = "127.0.0.1"
HOME: Final = "/api/timelines/home/"
PAGE_SIZE: Final = 20
PATIENCE_SECONDS: Final = 120


class WrongAnswer(Exception):
    """A figure for answers that are wrong or short would mean nothing."""


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise WrongAnswer(problem)


def wait_for(condition: Callable[[], object], *, every: float) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        expect(time.monotonic() < deadline, f"still waiting after {PATIENCE_SECONDS} s")
        time.sleep(every)


def full_page(body: bytes) -> list[Any]:
    results: list[Any] = json.loads(body)["results"]
    expect(len(results) == PAGE_SIZE, f"a page has {len(results)} results")
    return results


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@dataclass(frozen=True)
class Call:
    path: str
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: bytes = b""

    @classmethod
    def tweet(cls, token: str, text: str) -> Self:
        headers = bearer(token) | {"Content-Type": "application/json"}
        return cls("/api/tweets/", headers, "POST", json.dumps({"text": text}).encode())

    def encode(self, port: int) -> bytes:
        length = {"Content-Length": len(self.body)} if self.body else {}
        headers = {"Host": f"{HOST}:{port}", **self.headers, **length}
        lines = [f"{self.method} {self.path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
        return "\r\n".join([*lines, "", ""]).encode() + self.body


@dataclass(frozen=True)
class Answer:
    body: bytes
    size: int  # As sent, which may be compressed.
    seconds: float

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    """One connection."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)

    def send(self, call: Call) -> Answer:
        start = time.perf_counter()
        self._connection.request(call.method, call.path, call.body or None, call.headers)
        response = self._connection.getresponse()
        sent, seconds = response.read(), time.perf_counter() - start
        is_compressed = response.getheader("Content-Encoding") == "gzip"
        answer = Answer(gzip.decompress(sent) if is_compressed else sent, len(sent), seconds)
        problem = f"{call.method} {call.path} gave {response.status}: {answer.body[:200]!r}"
        expect(200 <= response.status < 300, problem)
        return answer
