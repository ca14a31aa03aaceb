"""/settings/. A new page takes a module here, and a line in templates/site/settings/base.html."""

from apps.web.views.settings import credentials, privacy, profile, standing, tokens

urlpatterns = [
    *profile.urlpatterns,
    *credentials.urlpatterns,
    *tokens.urlpatterns,
    *privacy.urlpatterns,
    *standing.urlpatterns,
]
