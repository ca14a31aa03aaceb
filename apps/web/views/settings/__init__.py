"""/settings/. A new page takes a module here, and a line in templates/site/settings/menu.html."""

from django.urls import path

from apps.web.decorators import sign_in_required
from apps.web.views.settings import (
    bots,
    credentials,
    language,
    messages,
    muting,
    notifications,
    privacy,
    profile,
    standing,
    tokens,
    webhooks,
)
from apps.web.views.site import page

urlpatterns = [
    path("settings/", sign_in_required(page), {"template": "settings/index.html"}, name="settings"),
    *profile.urlpatterns,
    *credentials.urlpatterns,
    *notifications.urlpatterns,
    *language.urlpatterns,
    *tokens.urlpatterns,
    *privacy.urlpatterns,
    *messages.urlpatterns,
    *muting.urlpatterns,
    *standing.urlpatterns,
    *bots.urlpatterns,
    *webhooks.urlpatterns,
]
