"""The settings pages for moving in and moving out."""

from apps.web.views.transfer import imports, leaving, lists

urlpatterns = [*imports.urlpatterns, *lists.urlpatterns, *leaving.urlpatterns]
