"""The outermost middleware. It runs on every request, so it takes only microseconds."""

import re
from collections.abc import Callable
from functools import cache
from random import randbytes
from time import perf_counter
from typing import Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from prometheus_client import Histogram

from apps.core import metrics as counting
from apps.ops import health, metrics
from apps.ops.logs import request_id

Handler = Callable[[HttpRequest], HttpResponse]

_is_request_id: Final = re.compile(r"[A-Za-z0-9_-]{8,64}").fullmatch
# A client can invent methods, and each would be a series of its own.
METHODS: Final = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})


class OperationsMiddleware:
    """Gives each request an id, times it, and answers the machines that watch the site.

    Those ask an instance by its own address and without TLS, so they are answered before the
    host is checked.
    """

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.behind_proxy = bool(settings.ROOST_TRUSTED_PROXIES)
        self.probes: dict[str, Handler] = {"/healthz": health.healthz, "/readyz": health.readyz}
        if settings.ROOST_METRICS_TOKEN:
            self.probes["/metrics"] = metrics.metrics
            self.get_response = _timed(get_response, counting.start(metrics.folder()))

    def __call__(self, request: HttpRequest) -> HttpResponse:
        id_ = request.META.get("HTTP_X_REQUEST_ID") if self.behind_proxy else None
        if not (id_ and _is_request_id(id_)):
            id_ = randbytes(8).hex()
        # It stays set, since Django logs a failed response only after the middleware is done.
        request_id.set(id_)
        response = self.probes.get(request.path_info, self.get_response)(request)
        response.headers["X-Request-ID"] = id_
        return response


def _timed(get_response: Handler, histogram: Histogram) -> Handler:
    @cache
    def series(route: str, method: str, hundreds: int) -> Histogram:
        return histogram.labels(route, method, f"{hundreds}xx")

    def timed(request: HttpRequest) -> HttpResponse:
        started = perf_counter()
        response = get_response(request)
        match, method = request.resolver_match, request.method
        series(
            f"/{match.route}" if match else "other",
            method if method in METHODS else "other",
            response.status_code // 100,
        ).observe(perf_counter() - started)
        return response

    return timed
