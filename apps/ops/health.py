"""What a load balancer asks."""

from http import HTTPStatus

from django import db
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """The process answers."""
    return _plain("ok")


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """It can serve. Redis is not asked, because the site works without it."""
    try:
        with db.connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except db.Error:
        return _plain("PostgreSQL does not answer", HTTPStatus.SERVICE_UNAVAILABLE)
    return _plain("ok")


def _plain(text: str, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status)
