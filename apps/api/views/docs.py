from functools import cache

import msgspec
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from apps.core.view_policy import view_policy


@login_not_required
@view_policy(in_no_language=True)
@view_policy(error_key="detail")
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema(), content_type="application/json")


@cache
def _schema() -> bytes:
    with translation.override(settings.LANGUAGE_CODE):
        return msgspec.json.encode(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@login_not_required
@view_policy(in_no_language=True)
@view_policy(error_key="detail")
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
