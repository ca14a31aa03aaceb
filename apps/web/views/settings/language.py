"""A member's language."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext as _

from apps.accounts.languages import (
    choose_language,
    choose_posting_language,
    remember_browser_language,
)
from apps.accounts.request_language import switched_to
from apps.core import languages
from apps.core.post_languages import language_choices
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import refresh_with_message


@sign_in_required
@require_safe_or_post
def language(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method != "POST":
        choices = language_choices(viewer.posting_language, viewer.language)
        # Saving ends the switch, so the form offers to keep its language.
        context = {
            "post_languages": choices,
            "chosen": viewer.chosen_language or switched_to(request),
        }
        return render(request, "settings/language.html", context)
    if "posting_language" in request.POST:
        choose_posting_language(actor=viewer, tag=request.POST.get("posting_language", ""))
    chosen = choose_language(actor=viewer, code=request.POST.get("language", ""))
    browsers = languages.from_header(request.headers.get("Accept-Language", ""))
    remember_browser_language(user_id=viewer.id, code=browsers)
    translation.activate(chosen or browsers or viewer.site.language)
    response = refresh_with_message(request, _("Your choice was saved."), request.path)
    # What they switched to before signing in would otherwise outrank the browser's own language.
    response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
    return response


urlpatterns = [path("settings/language/", language, name="settings_language")]
