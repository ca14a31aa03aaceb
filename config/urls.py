from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("apps.api.urls")),
    path("admin/", admin.site.urls),
    path("", include("apps.ops.urls")),
    path("", include("apps.web.urls")),
]
