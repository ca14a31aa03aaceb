"""A visitor's choice of language, which their browser keeps in a cookie."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from apps.core import languages
from apps.web.context import next_url
from apps.web.decorators import open_to_everyone
from apps.web.middleware.language import set_language_cookie


@open_to_everyone
@csrf_exempt  # A token would give every visitor a cookie, and this changes nothing on the server.
@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    code = languages.checked(request.POST.get("language", ""))
    response = HttpResponseRedirect(next_url(request))
    if request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin":
        set_language_cookie(response, settings.LANGUAGE_COOKIE_NAME, code)
    return response


urlpatterns = [path("language", switch_language, name="switch_language")]
