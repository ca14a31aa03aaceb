from django.contrib import admin
from django.urls import include, path, re_path

from apps.mastodon import urls as mastodon
from apps.scim import views as scim

urlpatterns = [
    path("api/v1/", include(mastodon.version(mastodon.V1))),
    path("api/v2/", include(mastodon.version(mastodon.V2))),
    path("api/", include("apps.api.urls")),
    path("admin/", admin.site.urls),
    path("", include("apps.web.urls")),
    re_path(r"^scim/v2(?:/(?P<path>.*))?$", scim.endpoint, name="scim"),
    path("oauth/", include(mastodon.patterns(mastodon.OAUTH))),
    *mastodon.patterns(mastodon.DISCOVERY),
]

handler400 = "apps.web.errors.bad_request"
handler403 = "apps.web.errors.forbidden"
handler404 = "apps.web.errors.not_found"
handler429 = "apps.web.errors.too_many_requests"  # allauth looks for this one.
handler500 = "apps.web.errors.server_error"
