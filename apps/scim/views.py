"""Everything under /scim/v2/. Its messages are for an administrator's logs, and in English."""

import json
from http import HTTPStatus
from typing import Any, Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt

from apps.core.view_policy import MAX_BODY_BYTES, view_policy
from apps.scim.limits import MAX_REQUEST_BYTES

MEDIA_TYPE: Final = "application/scim+json"


@csrf_exempt
@view_policy(error_key="detail", upload_bytes=MAX_REQUEST_BYTES - MAX_BODY_BYTES)
def endpoint(request: HttpRequest, path: str = "") -> HttpResponse:
    translation.activate(settings.LANGUAGE_CODE)  # Its errors are for a program.
    if not settings.ROOST_SCIM_TOKEN:
        return _refusal(HTTPStatus.NOT_FOUND, "SCIM is off. Set ROOST_SCIM_TOKEN to turn it on.")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.ROOST_SCIM_TOKEN):
        response = _refusal(HTTPStatus.UNAUTHORIZED, "Send ROOST_SCIM_TOKEN as a bearer token.")
        response["WWW-Authenticate"] = 'Bearer realm="SCIM"'
        return response

    # These take memory and a second to load, which only a site that is being provisioned pays.
    from scim2_server.requests import ScimRequest  # noqa: PLC0415

    from apps.scim.server import respond  # noqa: PLC0415

    answer = respond(
        ScimRequest(
            method=request.method or "",
            base_url=request.build_absolute_uri("/scim/v2"),
            path=f"/{path}",
            query=request.GET.dict(),
            headers=request.headers,
            body=request.read(),
        )
    )
    return _response(answer.status, answer.body, answer.headers)


def _refusal(status: HTTPStatus, detail: str) -> HttpResponse:
    schemas = ["urn:ietf:params:scim:api:messages:2.0:Error"]
    return _response(
        status, {"schemas": schemas, "status": str(status.value), "detail": detail}, {}
    )


def _response(status: int, body: dict[str, Any] | None, headers: dict[str, str]) -> HttpResponse:
    content = b"" if body is None else json.dumps(body)
    headers = headers | {"Content-Type": MEDIA_TYPE, "Cache-Control": "no-store"}
    return HttpResponse(content, status=status, headers=headers)
