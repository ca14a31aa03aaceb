"""One module a feature, each with its own `urlpatterns`."""

from apps.web import converters  # noqa: F401  Registered before any module's paths use them.
