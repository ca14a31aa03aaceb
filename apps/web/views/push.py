"""The service worker, and the part of the notification settings that is about push."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from apps.core.errors import NotFound
from apps.core.origins import origin_of
from apps.core.site import get_site
from apps.core.view_policy import view_policy
from apps.push import selectors, services
from apps.push.keys import server_key
from apps.push.selectors import Credential
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import open_to_everyone, require_safe_or_post, sign_in_required
from apps.web.jinja import render_macro
from apps.web.responses import refresh_with_message


def push_context(request: HttpRequest) -> dict[str, Any]:
    """For settings/notifications_push.html."""
    viewer, credential = viewer_of(request), _credential(request)
    own = selectors.own_subscription(viewer=viewer, credential=credential)
    return {
        "push_key": server_key().public,
        "push_endpoint": own.endpoint if own else "",
        "push_renewable": selectors.renewable_from(viewer=viewer, credential=credential)
        is not None,
        "push_devices": selectors.devices(viewer=viewer, credential=credential),
    }


@open_to_everyone
@view_policy(in_no_language=True)
@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is no static file, since its address must be at the root and never change."""
    script = render_to_string("push/service-worker.js", {"look": get_site().appearance})
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")


@require_POST
@sign_in_required
def turn_on(request: HttpRequest) -> HttpResponse:
    services.subscribe(actor=viewer_of(request), **_offered(request))
    return _device_list(request)


@require_safe_or_post
@sign_in_required
def renew(request: HttpRequest) -> HttpResponse:
    """For the service worker, which has no page to read the key and the CSRF token from."""
    viewer = viewer_of(request)
    if request.method == "POST":
        services.renew(actor=viewer, **_offered(request))
        return _device_list(request)
    credential = _credential(request)
    if selectors.renewable_from(viewer=viewer, credential=credential) is None:
        raise NotFound
    lapsed = not selectors.own_subscription(viewer=viewer, credential=credential)
    return JsonResponse({"key": server_key().public, "token": get_token(request), "lapsed": lapsed})


@require_POST
@sign_in_required
def turn_off(request: HttpRequest) -> HttpResponse:
    services.unsubscribe(actor=viewer_of(request), credential=_credential(request))
    return _device_list(request)


@require_POST
@sign_in_required
def remove_device(request: HttpRequest, id_: int) -> HttpResponse:
    services.remove_device(actor=viewer_of(request), device_id=id_)
    message = _("That device gets no more pushes.")
    return refresh_with_message(request, message, reverse("settings_notifications"))


def _credential(request: HttpRequest) -> Credential:
    return Credential(session_key=request.session.session_key or "")


def _offered(request: HttpRequest) -> dict[str, Any]:
    fields = {name: request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")}
    return {"credential": _credential(request), "origin": origin_of(request), **fields}


def _device_list(request: HttpRequest) -> HttpResponse:
    if not is_htmx(request):
        return redirect("settings_notifications")
    devices = selectors.devices(viewer=viewer_of(request), credential=_credential(request))
    return HttpResponse(render_macro("push/parts.html", "device_list", devices))


urlpatterns = [
    path("service-worker.js", service_worker, name="service_worker"),
    path("settings/push/on/", turn_on, name="turn_push_on"),
    path("settings/push/renew/", renew, name="renew_push"),
    path("settings/push/off/", turn_off, name="turn_push_off"),
    path("settings/push/<id:id_>/remove/", remove_device, name="remove_push_device"),
]
